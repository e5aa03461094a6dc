import { Rejection } from '#lib/errors.ts';
import type { Amount } from '../../reader/amounts.ts';
import { AGAINST, KEEPING, LATTICE_CONSTANT, verbs } from '../../reader/english.ts';
import type { Options, RecipeWords } from '../../reader/vocabulary.ts';

const EOS = '(equation of state|eos)';
const VOLUME = '[[unit] cell] volume';
const IONS = '(ion|atom|[atomic|ionic|internal] (position|coordinate))';
const SETTING = '(cutoff|k point [mesh|grid]|k (mesh|grid))';
const FIXED = '(fixed|constant|frozen)';
const OTHER_FORMS = `(vinet|rose vinet|murnaghan|poirier tarantola|tait|polynomial|parabola|parabolic|quadratic) [${EOS}]
  | (second|2nd|fourth|4th) order`;

const SCALING = `${verbs('scale vary change sweep strain stretch')} [its|their] (${LATTICE_CONSTANT}|lattice)`;
const WHICH_PERCENT =
  'Are the percentages of the volume or of the lattice constant? Write "volumes ±6%" or "scaling the lattice constant by ±2%".';

const round = (value: number) => Number(value.toFixed(6));

/** "93% to 107%" of the volume is a change of -7% to +7%. */
function readVolumes({ shape, values, step }: Amount): Options {
  const offset = values.every((value) => value > 50) ? 100 : 0;
  const sorted = values.map((value) => round(value - offset)).sort((a, b) => a - b);
  const [low = 0, high = 0] = [sorted[0], sorted.at(-1)];
  if (shape === 'range') return step === undefined ? { range: [low, high] } : { range: [low, high], step };
  const spacing = (high - low) / (sorted.length - 1);
  if (sorted.some((value, at) => Math.abs(low + at * spacing - value) > 1e-6)) {
    throw new Rejection('The volumes of an equation of state are evenly spaced. Give a range and a step.');
  }
  return sorted.length === 2 ? { range: [low, high] } : { range: [low, high], points: sorted.length };
}

/** The volume goes as the cube of the lattice constant, so even steps of one are not even steps of the other. */
function readLengths({ shape, values, step }: Amount): Options {
  if (step !== undefined || values.length > 2) {
    throw new Rejection(
      'An equation of state takes even steps of volume, not of the lattice constant. Give the range and a number of points.',
    );
  }
  const offset = values.every((value) => value > 50) ? 0 : 100;
  const volumes = values.map((value) => 100 * ((value + offset) / 100) ** 3);
  return readVolumes({ shape, values: volumes.map((volume) => volume - 100) });
}

export const words: RecipeWords = {
  offers: 'bulk modulus and equation of state',
  properties: [
    {
      name: 'bulk modulus',
      phrases:
        'bulk (modulus|moduli|moduluses|mod) [b|k|{ (b|k) }] | b0 | k0 | incompressibility | how (stiff|compressible|incompressible) | stiffer | stiffest | (more|most|less|least) (stiff|compressible|incompressible)',
    },
    {
      name: 'pressure derivative of the bulk modulus',
      phrases: "pressure derivative | b' | b0' | b0 prime",
      onlyOfIncluded:
        'The only pressure derivative is that of the bulk modulus. Ask for the property at pressures that you list.',
    },
    {
      name: 'Birch-Murnaghan equation of state',
      phrases: `${EOS} | [third order|3rd order] (birch murnaghan|birch|bm3) [${EOS}|equation]
        | (e|energy) [${AGAINST}|/] (v|volume) | e { v } | ev curve | volume energy | pressure volume | volume scan`,
    },
    {
      name: 'energy against volume',
      phrases: `(${AGAINST}|(change|vary|depend) (with|on)) [its] ${VOLUME} | (at|for) (several|different|various|series of) ${VOLUME}`,
      onlyOfIncluded: 'Only the energy is followed over volumes. Ask for the property at pressures that you list.',
    },
  ],
  flags: [
    {
      phrases: `${FIXED} [unit] (cell [shape]|shape) | ${KEEPING} [unit] (cell [shape]|shape|lattice) (fixed|frozen) | ${IONS} only`,
      meaning: 'only the positions relax at each volume',
      sets: { relax: 'positions' },
    },
    {
      phrases: `(relax|relaxing|optimise|optimising) [${IONS} and] ([cell] shape|c / a [ratio]) [and ${IONS}]`,
      meaning: 'the shape and positions relax at each volume',
      sets: { relax: 'shape' },
    },
    {
      phrases: `relaxation free | ${FIXED} ${IONS} | ${KEEPING} ${IONS} ${FIXED} | (scf|single point) only | clamped ion | ${IONS} (clamped|fixed|frozen)`,
      meaning: 'nothing relaxes at each volume',
      sets: { relax: 'nothing' },
    },
    {
      phrases: '(relax|relaxing|relaxation|relaxed) [calculation] [at|for] (each|every|fixed|constant) volume',
      meaning: 'all that the symmetry leaves free relaxes at each volume',
      sets: {},
    },
    { phrases: OTHER_FORMS, meaning: 'another equation of state', sets: { otherForm: true } },
  ],
  quantities: [
    {
      name: 'volumes',
      labels: `${VOLUME} [range|change|strain|variation] | volumetric strain | range`,
      unit: '%',
      shapes: ['range', 'list'],
      unlabelled: [-Infinity, Infinity],
      read: readVolumes,
    },
    {
      name: 'volumes, as fractions of the equilibrium volume',
      labels: `${VOLUME} [range|ratio|scale factor] | v / v0`,
      unit: 'count',
      shapes: ['range', 'list'],
      unitless: [0.6, 1.4],
      read: ({ shape, values, step }) =>
        readVolumes({ shape, values: values.map((value) => value * 100), step: step && round(step * 100) }),
    },
    {
      name: 'volumes that change the lattice constant by',
      labels: `(${SCALING}|${LATTICE_CONSTANT}) [range|change|variation] | (linear|lattice) (strain|scaling)`,
      unit: '%',
      shapes: ['range', 'list'],
      ambiguity: WHICH_PERCENT,
      read: readLengths,
    },
    {
      name: 'strain',
      labels: '(isotropic|hydrostatic|uniform) strain',
      unit: '%',
      shapes: ['range', 'list'],
      read() {
        throw new Rejection(WHICH_PERCENT);
      },
    },
    {
      name: 'change of volume, either way',
      labels: 'within | (on|to) (either|each) side | either (side|way) | in (both|each|either) direction',
      unit: '%',
      shapes: ['single'],
      read: ({ values: [change = 0] }) => ({ range: [-change, change] }),
    },
    {
      name: 'step between volumes',
      labels: '',
      unit: '%',
      shapes: ['step'],
      unlabelled: [0, Infinity],
      read: ({ values }) => ({ step: values[0] }),
    },
    {
      name: 'number of volumes',
      labels:
        '[different|equally spaced|evenly spaced] (volume [point]|[data|e { v }|e v|energy [volume]] point|cell|structure) | number of (volume|point)',
      unit: 'count',
      shapes: ['single'],
      unitless: [1, Infinity],
      read: ({ values }) => ({ points: values[0] }),
    },
  ],
  filler: `${verbs('vary scale change sample span range cover compress expand sweep')} | ${SCALING} | scan | scanning | fit | fitting | fitted
    | (each|every) [scaled|fixed] (volume|point|step) | (several|different|various|multiple|series of|range of|set of) ${VOLUME}
    | (around|about|of) [its|their] [equilibrium|relaxed|optimised] ${VOLUME} | around [equilibrium|minimum] | ${FIXED} volume
    | at least | (for|at|across) all ${VOLUME}
    | (keep|keeping|use|using) [same] (${SETTING} [and ${SETTING}]) (same|fixed|constant|consistent) | same ${SETTING} [and ${SETTING}]
    | spanning | original | series | [fit] quality | goodness of fit | minimum | curvature | second derivative | strained (cell|structure)
    | strain (each [cell|structure]|cell|structure|it|them) | (isotropic|hydrostatic|uniform) strain
    | (each|every) (cell|of these [volume]) | below | above | either side | under compression | volumetric | isotropic | isotropically | uniformly | (equally|evenly) spaced | compression | expansion | point | scaled | total of`,
  reportsIn: ['GPa', 'Å^3', 'eV', 'eV/atom', '%'],
  includes: [
    { property: 'total energy', unlessListed: true },
    { property: 'self-consistent calculation', unlessListed: true },
    { property: 'equilibrium volume', unlessListed: true },
    { property: 'relaxation', having: { cell: false }, sets: { relax: 'positions' } },
  ],
  start: { relaxed: {} },
  complete(step) {
    const { otherForm, ...options } = step.options;
    if (otherForm) {
      throw new Rejection(
        'Solido fits only the third-order Birch-Murnaghan equation of state. Ask for that, or name none.',
      );
    }
    if (step.after?.pressure) {
      throw new Rejection('The bulk modulus and equation of state are for zero pressure. Leave the pressure out.');
    }
    const [low, high] = (options.range ?? []) as number[];
    if (
      typeof options.step === 'number' &&
      typeof options.points === 'number' &&
      low !== undefined &&
      high !== undefined
    ) {
      if (round((high - low) / options.step + 1) !== options.points) {
        throw new Rejection(
          `Is it to be ${options.points} volumes or steps of ${options.step}%? The range does not fit both.`,
        );
      }
      delete options.points;
    }
    return { ...step, options };
  },
};
