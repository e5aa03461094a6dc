import { Rejection } from '../errors.ts';

const TOKENS = /[\s,;]+|[!#].*|([a-z]\w*)\s*(?:\(([^)=]*)\)\s*)?=|(\/\S?|&end)|('[^'\n]*'|"[^"\n]*"|[^\s,;/!]+)/giy;

/**
 * The values of one Fortran namelist, as written, by lower-case name: "nat", "celldm(1)". A list of values fills the
 * elements that follow.
 */
export function readNamelist(text: string, name: string): Map<string, string> | undefined {
  const opening = new RegExp(`^[ \\t]*&${name}\\b`, 'im').exec(text);
  if (!opening) return undefined;
  const start = opening.index + opening[0].length;
  const values = new Map<string, string>();
  let target = { key: '', index: 1, isFirst: true };
  for (const token of text.slice(start).matchAll(TOKENS)) {
    const [, key, subscript, closing, value] = token;
    if (closing && /^\/[\w.(]/.test(closing)) {
      throw new Rejection(
        `A "/" cuts &${name} short in the value of ${target.key}. Write it as a decimal, or quote it.`,
      );
    }
    if (closing) return values;
    if (key)
      target = { key: key.toLowerCase(), index: Number.parseInt(subscript ?? '1', 10) || 1, isFirst: !subscript };
    if (!value) continue;
    if (value.startsWith('&')) break;
    const [, copies = '1', single = value] = value.match(/^(\d{1,2})\*(.+)/) ?? [];
    if (target.isFirst) values.set(target.key, single);
    for (let copy = 0; copy < Number(copies); copy += 1) values.set(`${target.key}(${target.index + copy})`, single);
    target = { ...target, index: target.index + Number(copies), isFirst: false };
  }
  throw new Rejection(`&${name} does not end with "/", so it looks truncated. Add that, or copy the file again.`);
}
