import { defined } from '#lib/errors.ts';
import { type Block, type Document, type Span, spansOf, type Text } from './document.ts';
import { STYLE } from './style.ts';

/** The content of each figure's SVG file, by its path. */
type Drawings = ReadonlyMap<string, string>;

const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function span(each: Span): string {
  if (typeof each === 'string') return escaped(each);
  if (each.kind === 'strong') return `<strong>${escaped(each.text)}</strong>`;
  if (each.kind === 'link') return `<a href="${escaped(each.href)}">${escaped(each.text)}</a>`;
  return `<span class="cite">[${each.numbers.map((n) => `<a href="#ref-${n}">${n}</a>`).join(', ')}]</span>`;
}

const inline = (text: Text): string => spansOf(text).map(span).join('');

const each = (tag: string, texts: Text[]): string => texts.map((text) => `<${tag}>${inline(text)}</${tag}>`).join('');

/** Each cell carries its column's name, which a narrow screen shows in place of the header. */
function table(header: string[], rows: Text[][]): string {
  const cell = (text: Text, column: number) =>
    `<td data-column="${escaped(header[column] ?? '')}">${inline(text)}</td>`;
  const body = rows.map((cells) => `<tr>${cells.map(cell).join('')}</tr>`).join('\n');
  return `<table>\n<thead><tr>${each('th', header)}</tr></thead>\n<tbody>\n${body}\n</tbody>\n</table>`;
}

/** Drawings share the page's ids, so each gets its own prefix. */
const withIdPrefix = (svg: string, prefix: string): string =>
  svg.replace(/<[^>]+>/g, (tag) => tag.replace(/ id="|"url\(#/g, `$&${prefix}`));

function render(block: Block, index: number, drawings: Drawings): string {
  switch (block.kind) {
    case 'heading':
      return each(`h${block.level}`, [block.text]);
    case 'paragraph':
      return each('p', [block.text]);
    case 'callout':
      return `<blockquote class="${block.tone}">${each('p', block.paragraphs)}</blockquote>`;
    case 'list':
      return `<ul>${each('li', block.items)}</ul>`;
    case 'references':
      return `<ol>${block.items.map((text, i) => `<li id="ref-${i + 1}">${inline(text)}</li>`).join('\n')}</ol>`;
    case 'table':
      return table(block.header, block.rows);
    case 'figure': {
      const svg = withIdPrefix(defined(drawings.get(block.path), block.path), `figure${index}-`);
      const drawing = `<div role="img" aria-label="${escaped(block.description)}">${svg}</div>`;
      return `<figure>${drawing}${each('figcaption', [block.caption])}</figure>`;
    }
  }
}

/** One page that loads nothing and runs nothing. */
export const toHtml = ({ title, blocks }: Document, drawings: Drawings): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escaped(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${escaped(title)}</h1>
${blocks.map((block, index) => render(block, index, drawings)).join('\n')}
</body>
</html>
`;
