/** A journal page on screen and paper. On a narrow screen each table row becomes a short list. */
export const STYLE = `
body { max-width: 50rem; margin: 2.5rem auto; padding: 0 1.25rem; color: #1a1a1a; background: white;
  font: 16px/1.55 Charter, Georgia, "Liberation Serif", serif; overflow-wrap: break-word; }
h1, h2, h3, table, figcaption, .good, .doubtful, .bad { font-family: Helvetica, Arial, sans-serif; }
h1 { font-size: 1.6rem; line-height: 1.25; margin: 0 0 1rem; }
h2 { font-size: 1.15rem; margin: 2.2rem 0 0.6rem; }
h3 { font-size: 0.95rem; margin: 1.4rem 0 0.4rem; }
h2, h3 { break-after: avoid; }
a { color: #005a8f; text-decoration: none; }
a:hover { text-decoration: underline; }
.cite { white-space: nowrap; }
blockquote { margin: 1rem 0; padding: 0.25rem 0.9rem; border-left: 4px solid #bbb; }
blockquote p { margin: 0.35rem 0; }
.question { font-style: italic; white-space: pre-line; }
.good, .doubtful, .bad { font-size: 0.92rem; }
.good { border-color: #009e73; background: #edf8f4; }
.doubtful { border-color: #e69f00; background: #fdf5e3; }
.bad { border-color: #d55e00; background: #fcefe6; }
table { width: 100%; margin: 0.8rem 0; border-collapse: collapse; border-block: 1.5px solid; font-size: 0.87rem; line-height: 1.4; }
th, td { padding: 0.4rem 1rem 0.4rem 0; text-align: left; vertical-align: top; }
th { border-bottom: 1px solid; }
tr + tr { border-top: 1px solid #e4e4e4; }
td strong { white-space: nowrap; }
@media print, (min-width: 36.01rem) {
  table:has(strong) :is(th, td):nth-child(1) { width: 38%; }
  table:has(strong) :is(th, td):nth-child(2) { width: 24%; }
}
figure { margin: 1.5rem 0; }
figure svg { display: block; max-width: 100%; height: auto; margin: 0 auto; }
figcaption { margin-top: 0.4rem; font-size: 0.87rem; }
figure, tr, li { break-inside: avoid; }
ul, ol { padding-left: 1.7rem; }
ol { font-size: 0.9rem; }
li { margin: 0.25rem 0; }
@media screen and (max-width: 36rem) {
  body { margin: 1.25rem auto; padding: 0 0.9rem; }
  h1 { font-size: 1.3rem; }
  thead, td:empty { display: none; }
  table, tbody, tr, td { display: block; }
  tr { padding: 0.4rem 0; }
  td { padding: 0.1rem 0 0.1rem 6rem; }
  td::before { content: attr(data-column); float: left; width: 5.7rem; margin-left: -6rem; color: #666; }
  td::after { content: ""; display: block; clear: left; }
  td strong { white-space: normal; }
}
@page { margin: 20mm; }
@media print {
  html { font-size: 14px; }
  body { max-width: none; margin: 0; padding: 0; font-size: 10.5pt; }
  a { color: inherit; }
}
`;
