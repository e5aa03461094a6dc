import { QUANTITIES } from './quantities.ts';
import type { Answer } from './result.ts';

type Qualifier = NonNullable<Answer['at']>[string];

const MOST_DECIMALS = 8;

/** "Å^3" as "Å³". */
export const formatUnit = (unit: string): string =>
  unit.replace(/\^(\d)/g, (_, power: string) => '⁰¹²³⁴⁵⁶⁷⁸⁹'.charAt(Number(power)));

/** Without the sign of a value that rounds to zero. */
const fixed = (value: number, decimals: number): string => value.toFixed(decimals).replace(/^-(?=[0.]+$)/, '');

/** The uncertainty keeps one digit, or two when it begins with 1, and the value ends at the same place. */
function withUncertainty(value: number, uncertainty: number, usualDecimals: number): string {
  const place = -Math.floor(Math.log10(uncertainty / 1.95));
  const decimals = Math.min(Math.max(place, 0), usualDecimals + 1, MOST_DECIMALS);
  // One too small to show is rounded up, since "± 0.00" would claim an exact value.
  return `${fixed(value, decimals)} ± ${fixed(Math.max(uncertainty, 10 ** -decimals), decimals)}`;
}

function formatValue({ quantity, value, uncertainty, unit }: Answer): string {
  if (typeof value === 'string') return value;
  const { decimals } = QUANTITIES[quantity];
  // A setting such as a cutoff of 32.5 Ry is exact, and rounding would name another one.
  const alone = decimals === 0 ? short(value) : fixed(value, decimals);
  const number = uncertainty ? withUncertainty(value, uncertainty, decimals) : alone;
  return unit === '' || unit === '°' ? number + unit : `${number} ${formatUnit(unit)}`;
}

const short = (value: number): string => String(Number(value.toPrecision(6)));

/** A key is the name of what it qualifies, in camel or snake case, with any unit at its end: `pressureGPa`. */
function formatQualifier(key: string, value: Qualifier): string {
  if (key === 'miller' && Array.isArray(value)) return `(${value.join(' ')}) plane`;
  const text =
    typeof value === 'string'
      ? value
      : [value]
          .flat()
          .map(short)
          .join(/mesh/i.test(key) ? '×' : ', ');
  if (key === 'cell' || key === 'formula') return `per ${text} cell`;
  const [, name = key, unit] = /^(.*[a-z])_?(GPa|Ry|K)$/.exec(key) ?? [];
  const words = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  return [words, text, unit].filter(Boolean).join(' ');
}

/** An answer as people read it: "Bulk modulus" and "88.6 ± 0.4 GPa". */
export function formatAnswer(answer: Answer): { label: string; value: string } {
  const { label } = QUANTITIES[answer.quantity];
  const qualifiers = Object.entries(answer.at ?? {}).map(([key, value]) => formatQualifier(key, value));
  return { label: qualifiers.length > 0 ? `${label} (${qualifiers.join('; ')})` : label, value: formatValue(answer) };
}
