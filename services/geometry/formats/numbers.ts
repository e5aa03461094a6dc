import { Rejection } from '#lib/errors.ts';

/** A finite decimal number, also with Fortran's exponent letter D. */
export function decimalOf(text: string): number | undefined {
  const value = /^[+-]?(\d+(\.\d*)?|\.\d+)([ed][+-]?\d+)?$/i.test(text) ? Number(text.replace(/d/i, 'e')) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** A file cut inside its last coordinate is still well formed. Only the digits of the other coordinates show it. */
export function refuseCutCoordinate(text: string, coordinates: string[]): void {
  const last = coordinates.at(-1);
  if (!last || !text.endsWith(last)) return;
  const decimals = (number: string) => number.split('.')[1]?.length ?? 0;
  const [usual = 0, ...others] = new Set(coordinates.slice(0, -1).map(decimals));
  if (others.length === 0 && usual >= 4 && decimals(last) < usual) {
    throw new Rejection(
      `It ends in the middle of the last coordinate, "${last}", so it looks truncated. Copy it again, or end it with a line break if it is whole.`,
    );
  }
}
