/** Text as a `Name`, with room left for a number. It is empty if the text has no letter or digit. */
export function asName(text: string): string {
  return text
    .replace(/[^\p{L}\p{N}_.()+-]+/gu, '-')
    .replace(/^[^\p{L}\p{N}]+/u, '')
    .slice(0, 56);
}

/** Appends -2, -3 and so on until the name is free in any letter case, as some file systems need. */
export function unusedName(name: string, taken: string[]): string {
  const isTaken = (candidate: string) => taken.some((other) => other.toLowerCase() === candidate.toLowerCase());
  let candidate = name;
  for (let count = 2; isTaken(candidate); count++) candidate = `${name}-${count}`;
  return candidate;
}
