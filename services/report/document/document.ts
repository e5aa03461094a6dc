/** A report apart from its format. Every string in it is plain text, which each format escapes. */
export interface Document {
  title: string;
  blocks: Block[];
}

export type Span =
  | string
  | { kind: 'strong'; text: string }
  | { kind: 'link'; text: string; href: string }
  /** The numbers of entries in the list of references. */
  | { kind: 'citation'; numbers: number[] };

export type Text = Span | Span[];

export type Block =
  | { kind: 'heading'; level: 2 | 3; text: string }
  | { kind: 'paragraph'; text: Text }
  /** Paragraphs set apart: the question, or a verdict. */
  | { kind: 'callout'; tone: 'question' | 'good' | 'doubtful' | 'bad'; paragraphs: Text[] }
  | { kind: 'list'; items: Text[] }
  | { kind: 'references'; items: Text[] }
  | { kind: 'table'; header: string[]; rows: Text[][] }
  /** `path` is that of an SVG file in the study folder. */
  | { kind: 'figure'; path: string; description: string; caption: Text };

export const spansOf = (text: Text): Span[] => [text].flat();

export const heading = (text: string, level: 2 | 3 = 2): Block => ({ kind: 'heading', level, text });
export const paragraph = (...text: Span[]): Block => ({ kind: 'paragraph', text });
export const strong = (text: string): Span => ({ kind: 'strong', text });

/** Encoded so that no name can read as a scheme, a host or the end of a Markdown link. */
export const hrefOf = (path: string): string =>
  path
    .toWellFormed()
    .split('/')
    .filter(Boolean)
    .map((part) => encodeURIComponent(part).replaceAll('(', '%28').replaceAll(')', '%29'))
    .join('/');

export const fileLink = (path: string, text = path): Span => ({ kind: 'link', text, href: hrefOf(path) });

export const joined = (texts: Text[], separator: string): Span[] =>
  texts.flatMap((text, i) => [...(i > 0 ? [separator] : []), ...spansOf(text)]);

/** A heading and its blocks, or nothing when there are none. */
export const section = (title: string, blocks: Block[]): Block[] =>
  blocks.length > 0 ? [heading(title), ...blocks] : [];

/** Without the columns that are empty in every row, and nothing at all without rows. */
export function table(header: string[], rows: Text[][]): Block[] {
  const used = header.map((_, column) => rows.some((row) => spansOf(row[column] ?? '').some(Boolean)));
  const shown = <T>(cells: T[]) => cells.filter((_, column) => used[column]);
  return rows.length > 0 ? [{ kind: 'table', header: shown(header), rows: rows.map(shown) }] : [];
}
