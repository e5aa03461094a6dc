import type { Plot } from '#lib/study/findings.ts';
import { pointsOf } from './points.ts';

/** Quoted as in RFC 4180. A leading apostrophe keeps a spreadsheet from running the text as a formula. */
function textCell(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** One row per point, those outside the plot's range included. `curve` tells apart the series that share a name. */
export function plotCsv(plot: Plot): string {
  const header = ['series', 'curve', plot.x.label, plot.y.label].map(textCell);
  const rows = pointsOf(plot).map(({ name, curve, x, y }) => [textCell(name), curve, x, y]);
  return [header, ...rows].map((row) => `${row.join(',')}\n`).join('');
}
