export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  kind: 'word' | 'number' | 'mesh' | 'symbol' | 'file';
  /** As written, but with plain digits, and Greek letters spelt out. */
  text: string;
  /** What phrases are matched against. */
  key: string;
}

const GREEK = new Map(Object.entries({ α: 'alpha', β: 'beta', γ: 'gamma', δ: 'delta', ε: 'epsilon', ω: 'omega' }));

const EXTENSIONS = 'cif|mcif|vasp|poscar|xyz|extxyz|xsf|in|out|pwi|pwo|res|cell|pdb|json|ya?ml|upf|txt';
const PATH = String.raw`(?:[^\s"'\x60(]*[\\/])?`;
const NUMBER = String.raw`(?:\d+(?:\.\d+)?|\.\d+)(?:[ed][+-]?\d+)?`;

/** Tried in this order at each place. Text of no kind only separates tokens. */
const SHAPES: [Token['kind'] | undefined, RegExp, string?][] = [
  ['symbol', /(?<=^|\n)[ \t\ufeff]*[-*•](?=\s)/y, ','],
  ['symbol', /(?<=(?:^|\n|[.:;,]\s)\s*)(?:step\s+\d[.:)]|\(?\d\)|(?<!,\s+)\d\.(?=\s+\p{L}))(?=\s)/iuy, ';'],
  [undefined, /[\s"“”`*\u200b\ufeff]/y],
  ['word', /https?:\/\/[^\s"]*[^\s".,;?!)]/iy],
  ['file', new RegExp(String.raw`${PATH}[\p{L}\p{N}_.+-]+\.(?:${EXTENSIONS})(?![\p{L}\p{N}])`, 'iuy')],
  ['mesh', /\d+ ?[x×*] ?\d+ ?[x×*] ?\d+/iy],
  ['word', /(?:[1-6][hrctd]|7net|[23][nr]d|4th|b0?')(?![\p{L}\p{N}])/iuy],
  ['number', new RegExp(String.raw`(?:(?<![\p{L}\p{N}%])[+-]|(?<=[%\d]-)[+-])?${NUMBER}`, 'iuy')],
  ['word', /(?:[A-Z][A-Za-z\d]*)?(?:\([A-Z][A-Za-z\d]*\)\d+[A-Za-z\d]*)+/y],
  ['word', /i\.e\.|e\.g\.|w\.r\.t\.?|vs\.|approx\.|a\.u\.|w\/o|w\//iy],
  ['word', /[αβγδεω]/y],
  ['word', /c(?=-[A-Z])/y, 'cubic'],
  ['word', /w(?=-[A-Z])/y, 'wurtzite'],
  // A sign that ends a word is a charge, and stays on it.
  ['word', /\p{L}(?:[\p{L}\p{N}]|(?<=\d)\.(?=\d)|'(?=\p{L}))*(?:(?<=[A-Z\d][a-z]?)[+-](?=[\s,.?]|$))?/uy],
  ['symbol', /\+\/?-/y, '±'],
  ['symbol', /->|=>|→/y, '→'],
  ['symbol', /\.{2,}|…/y, '…'],
  [undefined, /(?<=\p{L})[-_](?=[\p{L}\p{N}])|(?<=[\d)])[-_](?=\p{L})|['_]/uy],
  ['symbol', /./suy],
];

/** Folds away the differences between spellings that never change the meaning. */
export function keyOf(word: string): string {
  const key = word
    .toLowerCase()
    .replace(/(?<=.)\.|'s$/g, '')
    .replace(/(?<=..[iy])z(?=e|ing|ation)/, 's');
  if (key.length <= 3) return key;
  return key.replace(/ies$/, 'y').replace(/(?<=sh|ss)es$|(?<![su])s$/, '');
}

/** Replaces look-alike characters one for one, so that places in the text still hold. */
export function plain(text: string): string {
  return text
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[‘’′]/g, "'")
    .replace(/[₀-₉⁰¹²³⁻\u212bµ\uff01-\uff5e]/g, (character) => character.normalize('NFKC').replace('\u2212', '-'));
}

/** Splits text into tokens. `files` are names that count as one token, whatever characters they hold. */
export function tokenise(original: string, files: string[] = []): Token[] {
  const text = plain(original);
  const named = files
    .toSorted((a, b) => b.length - a.length)
    .map((name): (typeof SHAPES)[number] => {
      const literal = plain(name).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
      return ['file', new RegExp(String.raw`${PATH}${literal}(?![\p{L}\p{N}_]|[.-][\p{L}\p{N}])`, 'uy')];
    });
  const shapes = [...named, ...SHAPES];
  const tokens: Token[] = [];
  for (let start = 0; start < text.length; ) {
    for (const [kind, shape, standsFor] of shapes) {
      shape.lastIndex = start;
      const found = shape.exec(text)?.[0];
      if (!found) continue;
      const end = start + found.length;
      const written = kind === 'file' ? original.slice(start, end) : (standsFor ?? GREEK.get(found) ?? found);
      if (kind) tokens.push({ kind, text: written, key: kind === 'word' ? keyOf(written) : written, start, end });
      start = end;
      break;
    }
  }
  return tokens;
}
