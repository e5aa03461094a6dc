import { type Block, type Document, hrefOf, type Span, spansOf, type Text } from './document.ts';

/**
 * What could start markup within a line, in CommonMark or GitHub's extensions: tables, maths, entities, bare links.
 * An underscore inside a word cannot, and is common in file names.
 */
const MARKUP = /[\\`*[\]<>|~$#]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\.|@/giu;

const escaped = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').replace(MARKUP, '\\$&');

function span(each: Span): string {
  if (typeof each === 'string') return escaped(each).replace(/!$/, '\\!');
  if (each.kind === 'strong') return `**${escaped(each.text).trim()}**`;
  if (each.kind === 'link') return `[${escaped(each.text)}](${each.href})`;
  return `\\[${each.numbers.join(', ')}\\]`;
}

const inline = (text: Text): string => spansOf(text).map(span).join('').trim();

/** At the start of a line, text could also open a list or underline a heading. */
const line = (text: Text): string => inline(text).replace(/^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=])/, '$1\\$2');

const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;

function block(each: Block): string {
  switch (each.kind) {
    case 'heading':
      return `${'#'.repeat(each.level)} ${inline(each.text)}`;
    case 'paragraph':
      return line(each.text);
    case 'callout':
      return each.paragraphs.map((text) => `> ${line(text)}`).join('\n>\n');
    case 'list':
      return each.items.map((text) => `- ${line(text)}`).join('\n');
    case 'references':
      return each.items.map((text, i) => `${i + 1}. ${line(text)}`).join('\n');
    case 'table':
      return [each.header.map(inline), each.header.map(() => '---'), ...each.rows.map((cells) => cells.map(inline))]
        .map(row)
        .join('\n');
    case 'figure':
      return `![${inline(each.description)}](${hrefOf(each.path)})\n\n${line(each.caption)}`;
  }
}

export const toMarkdown = ({ title, blocks }: Document): string =>
  `${[`# ${inline(title)}`, ...blocks.map(block)].join('\n\n')}\n`;
