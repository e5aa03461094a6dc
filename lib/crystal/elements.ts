import { Rejection } from '../errors.ts';

export interface Element {
  symbol: string;
  name: string;
  number: number;
  /** Standard atomic weight: Meija et al., Pure Appl. Chem. 88, 265 (2016). */
  mass: number;
  /** In Å: Cordero et al., Dalton Trans. 2832 (2008). */
  covalentRadius: number;
}

const TABLE: [symbol: string, name: string, mass: number, covalentRadius: number][] = [
  ['H', 'hydrogen', 1.008, 0.31],
  ['He', 'helium', 4.0026, 0.28],
  ['Li', 'lithium', 6.94, 1.28],
  ['Be', 'beryllium', 9.0122, 0.96],
  ['B', 'boron', 10.81, 0.84],
  ['C', 'carbon', 12.011, 0.76],
  ['N', 'nitrogen', 14.007, 0.71],
  ['O', 'oxygen', 15.999, 0.66],
  ['F', 'fluorine', 18.9984, 0.57],
  ['Ne', 'neon', 20.1797, 0.58],
  ['Na', 'sodium', 22.9898, 1.66],
  ['Mg', 'magnesium', 24.305, 1.41],
  ['Al', 'aluminium', 26.9815, 1.21],
  ['Si', 'silicon', 28.085, 1.11],
  ['P', 'phosphorus', 30.9738, 1.07],
  ['S', 'sulfur', 32.06, 1.05],
  ['Cl', 'chlorine', 35.45, 1.02],
  ['Ar', 'argon', 39.948, 1.06],
  ['K', 'potassium', 39.0983, 2.03],
  ['Ca', 'calcium', 40.078, 1.76],
  ['Sc', 'scandium', 44.9559, 1.7],
  ['Ti', 'titanium', 47.867, 1.6],
  ['V', 'vanadium', 50.9415, 1.53],
  ['Cr', 'chromium', 51.9961, 1.39],
  ['Mn', 'manganese', 54.938, 1.39],
  ['Fe', 'iron', 55.845, 1.32],
  ['Co', 'cobalt', 58.9332, 1.26],
  ['Ni', 'nickel', 58.6934, 1.24],
  ['Cu', 'copper', 63.546, 1.32],
  ['Zn', 'zinc', 65.38, 1.22],
  ['Ga', 'gallium', 69.723, 1.22],
  ['Ge', 'germanium', 72.63, 1.2],
  ['As', 'arsenic', 74.9216, 1.19],
  ['Se', 'selenium', 78.971, 1.2],
  ['Br', 'bromine', 79.904, 1.2],
  ['Kr', 'krypton', 83.798, 1.16],
  ['Rb', 'rubidium', 85.4678, 2.2],
  ['Sr', 'strontium', 87.62, 1.95],
  ['Y', 'yttrium', 88.9058, 1.9],
  ['Zr', 'zirconium', 91.224, 1.75],
  ['Nb', 'niobium', 92.9064, 1.64],
  ['Mo', 'molybdenum', 95.95, 1.54],
  ['Tc', 'technetium', 97.9072, 1.47],
  ['Ru', 'ruthenium', 101.07, 1.46],
  ['Rh', 'rhodium', 102.9055, 1.42],
  ['Pd', 'palladium', 106.42, 1.39],
  ['Ag', 'silver', 107.8682, 1.45],
  ['Cd', 'cadmium', 112.414, 1.44],
  ['In', 'indium', 114.818, 1.42],
  ['Sn', 'tin', 118.71, 1.39],
  ['Sb', 'antimony', 121.76, 1.39],
  ['Te', 'tellurium', 127.6, 1.38],
  ['I', 'iodine', 126.9045, 1.39],
  ['Xe', 'xenon', 131.293, 1.4],
  ['Cs', 'caesium', 132.9055, 2.44],
  ['Ba', 'barium', 137.327, 2.15],
  ['La', 'lanthanum', 138.9055, 2.07],
  ['Ce', 'cerium', 140.116, 2.04],
  ['Pr', 'praseodymium', 140.9077, 2.03],
  ['Nd', 'neodymium', 144.242, 2.01],
  ['Pm', 'promethium', 144.9128, 1.99],
  ['Sm', 'samarium', 150.36, 1.98],
  ['Eu', 'europium', 151.964, 1.98],
  ['Gd', 'gadolinium', 157.25, 1.96],
  ['Tb', 'terbium', 158.9254, 1.94],
  ['Dy', 'dysprosium', 162.5, 1.92],
  ['Ho', 'holmium', 164.9303, 1.92],
  ['Er', 'erbium', 167.259, 1.89],
  ['Tm', 'thulium', 168.9342, 1.9],
  ['Yb', 'ytterbium', 173.054, 1.87],
  ['Lu', 'lutetium', 174.9668, 1.87],
  ['Hf', 'hafnium', 178.49, 1.75],
  ['Ta', 'tantalum', 180.9479, 1.7],
  ['W', 'tungsten', 183.84, 1.62],
  ['Re', 'rhenium', 186.207, 1.51],
  ['Os', 'osmium', 190.23, 1.44],
  ['Ir', 'iridium', 192.217, 1.41],
  ['Pt', 'platinum', 195.084, 1.36],
  ['Au', 'gold', 196.9666, 1.36],
  ['Hg', 'mercury', 200.592, 1.32],
  ['Tl', 'thallium', 204.38, 1.45],
  ['Pb', 'lead', 207.2, 1.46],
  ['Bi', 'bismuth', 208.9804, 1.48],
  ['Po', 'polonium', 208.9824, 1.4],
  ['At', 'astatine', 209.9872, 1.5],
  ['Rn', 'radon', 222.0176, 1.5],
  ['Fr', 'francium', 223.0197, 2.6],
  ['Ra', 'radium', 226.0254, 2.21],
  ['Ac', 'actinium', 227.0277, 2.15],
  ['Th', 'thorium', 232.0377, 2.06],
  ['Pa', 'protactinium', 231.0359, 2.0],
  ['U', 'uranium', 238.0289, 1.96],
  ['Np', 'neptunium', 237.0482, 1.9],
  ['Pu', 'plutonium', 244.0642, 1.87],
  ['Am', 'americium', 243.0614, 1.8],
  ['Cm', 'curium', 247.0703, 1.69],
];

/** Hydrogen to curium, by symbol. */
export const ELEMENTS: ReadonlyMap<string, Element> = new Map(
  TABLE.map(([symbol, name, mass, covalentRadius], index) => [
    symbol,
    { symbol, name, number: index + 1, mass, covalentRadius },
  ]),
);

export function elementOf(symbol: string): Element {
  const element = ELEMENTS.get(symbol);
  if (!element) throw new Rejection(`"${symbol}" is not a chemical element. Check its spelling and letter case.`);
  return element;
}
