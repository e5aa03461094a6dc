/**
 * Small molecules that a force field gets wrong or cannot describe. Lengths (Å) and angles are rounded textbook
 * values for the gas phase, model-recalled. The tests compare those that the G2 set has with it.
 */
import type { Element } from '#lib/crystal/elements.ts';
import { add, scale, type Vec3 } from '#lib/crystal/vector.ts';
import type { Molecule } from './molecule.ts';

type Atoms = Molecule['atoms'];

const DEGREE = Math.PI / 180;
const at = (element: string, place: Vec3 = [0, 0, 0]) => ({ element, place });
const inPlane = (length: number, angle: number): Vec3 =>
  scale([Math.cos(angle * DEGREE), Math.sin(angle * DEGREE), 0], length);

const pair = (first: string, second: string, length: number): Atoms => [at(first), at(second, [length, 0, 0])];

/** A centre with two bonds. */
const triad = (centre: string, angle: number, first: string, length: number, second = first, other = length): Atoms => [
  at(centre),
  at(first, inPlane(length, 90 - angle / 2)),
  at(second, inPlane(other, 90 + angle / 2)),
];

/** A centre with three equal bonds, `angle` apart. */
function tripod(centre: string, angle: number, ligand: string, length: number): Atoms {
  const radius = (2 * length * Math.sin((angle * DEGREE) / 2)) / Math.sqrt(3);
  const rise: Vec3 = [0, 0, Math.sqrt(Math.max(0, length ** 2 - radius ** 2))];
  return [at(centre), ...[0, 120, 240].map((turn) => at(ligand, add(inPlane(radius, turn), rise)))];
}

const both = (element: string, place: Vec3): Atoms => [at(element, place), at(element, scale(place, -1))];
const methane = [...tripod('C', 109.4712206, 'H', 1.087), at('H', [0, 0, -1.087])];
const hexafluoride = [at('S'), ...both('F', [1.561, 0, 0]), ...both('F', [0, 1.561, 0]), ...both('F', [0, 0, 1.561])];
/** B-B 1.763, B-H 1.320 in the bridges and 1.200 at the ends, where H-B-H is 121°. */
const diborane = [
  ...both('B', [0.8815, 0, 0]),
  ...both('H', [0, 0, 0.9825]),
  ...[60.5, -60.5].flatMap((angle) => both('H', add([0.8815, 0, 0], inPlane(1.2, angle)))),
];

/** Spellings of the formula, names, atoms, and marks: whether it is open-shell, and whether it lies flat on a surface. */
type Row = [formulas: string, names: string, atoms: Atoms, marks?: 'open' | 'flat' | 'open flat'];

const ROWS: Row[] = [
  ['H2', 'hydrogen, dihydrogen', pair('H', 'H', 0.741), 'flat'],
  ['N2', 'nitrogen, dinitrogen', pair('N', 'N', 1.098)],
  ['O2', 'oxygen, dioxygen', pair('O', 'O', 1.208), 'open flat'],
  ['F2', 'fluorine, difluorine', pair('F', 'F', 1.412), 'flat'],
  ['S2', 'disulfur', pair('S', 'S', 1.889), 'open flat'],
  ['Cl2', 'chlorine, dichlorine', pair('Cl', 'Cl', 1.988), 'flat'],
  ['Br2', 'bromine, dibromine', pair('Br', 'Br', 2.281), 'flat'],
  ['I2', 'iodine, diiodine', pair('I', 'I', 2.666), 'flat'],
  ['CO', 'carbon monoxide', pair('C', 'O', 1.128)],
  ['NO', 'nitric oxide, nitrogen monoxide', pair('N', 'O', 1.151), 'open'],
  ['SO', 'sulfur monoxide', pair('S', 'O', 1.481), 'open'],
  ['CN', 'cyano', pair('C', 'N', 1.172), 'open'],
  ['OH, HO', 'hydroxyl', pair('O', 'H', 0.97), 'open'],
  ['SH, HS', 'sulfanyl', pair('S', 'H', 1.341), 'open'],
  ['NH', 'imidogen', pair('N', 'H', 1.036), 'open'],
  ['CH', 'methylidyne', pair('C', 'H', 1.12), 'open'],
  ['HF', 'hydrogen fluoride', pair('F', 'H', 0.917)],
  ['HCl', 'hydrogen chloride', pair('Cl', 'H', 1.275)],
  ['HBr', 'hydrogen bromide', pair('Br', 'H', 1.4145)],
  ['HI', 'hydrogen iodide', pair('I', 'H', 1.609)],
  ['H2O, OH2', 'water', triad('O', 104.5, 'H', 0.958)],
  ['H2S', 'hydrogen sulfide, hydrogen sulphide', triad('S', 92.1, 'H', 1.336)],
  ['CO2', 'carbon dioxide', triad('C', 180, 'O', 1.16), 'flat'],
  ['NO2', 'nitrogen dioxide', triad('N', 134.1, 'O', 1.193), 'open'],
  ['SO2', 'sulfur dioxide, sulphur dioxide', triad('S', 119.5, 'O', 1.432)],
  ['O3', 'ozone', triad('O', 116.8, 'O', 1.278), 'flat'],
  ['NH2', 'amidogen, amino', triad('N', 103.4, 'H', 1.024), 'open'],
  ['CH2', 'methylene', triad('C', 133.9, 'H', 1.075), 'open'],
  ['HCO, CHO', 'formyl', triad('C', 124.4, 'H', 1.119, 'O', 1.175), 'open'],
  // Reversed, so that the end by which they bind comes first.
  ['OOH, HO2, HOO, O2H', 'hydroperoxyl', triad('O', 104.3, 'H', 0.971, 'O', 1.331).reverse(), 'open'],
  ['N2O', 'nitrous oxide, dinitrogen monoxide', triad('N', 180, 'O', 1.184, 'N', 1.128).reverse()],
  ['HCN', 'hydrogen cyanide', triad('C', 180, 'H', 1.064, 'N', 1.156).reverse()],
  ['NH3', 'ammonia', tripod('N', 106.7, 'H', 1.012)],
  ['CH3', 'methyl', tripod('C', 120, 'H', 1.079), 'open'],
  ['BH3', 'borane', tripod('B', 120, 'H', 1.19)],
  ['SO3', 'sulfur trioxide, sulphur trioxide', tripod('S', 120, 'O', 1.418), 'flat'],
  ['CH4', 'methane', methane, 'flat'],
  ['SF6', 'sulfur hexafluoride, sulphur hexafluoride', hexafluoride, 'flat'],
  ['B2H6', 'diborane', diborane, 'flat'],
];

export const TABLE = ROWS.map(([spellings, names, atoms, marks = '']) => {
  const [formula = '', ...others] = spellings.split(', ');
  const molecule: Molecule = {
    formula,
    atoms,
    anchor: marks.includes('flat') ? undefined : 0,
    isOpenShell: marks.includes('open'),
    provenance: [`${formula} starts from an approximate gas-phase geometry, from the built-in table.`],
  };
  return { formulas: [formula, ...others], names: names.split(', '), molecule };
});

const CLOSED_SHELL_ATOMS = new Set('He Be Ne Mg Ar Ca Zn Kr Sr Pd Cd Xe Ba Yb Hg Rn Ra'.split(' '));

export const atomOf = ({ symbol, name }: Element): Molecule => ({
  formula: symbol,
  atoms: [{ element: symbol, place: [0, 0, 0] }],
  anchor: 0,
  isOpenShell: !CLOSED_SHELL_ATOMS.has(symbol),
  provenance: [`${symbol} is a single ${name} atom.`],
});
