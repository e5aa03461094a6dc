import { Rejection } from '#lib/errors.ts';
import type { RecipeWords } from '../../reader/vocabulary.ts';

const ANODES = ['Cu', 'Mo', 'Co', 'Cr', 'Fe', 'Ag'];
const XRD = '(xrd|pxrd|[x ray] diffraction|x ray powder diffraction|diffractogram)';
const TWO_THETA = '(2 (θ|theta)|two theta)';

export const words: RecipeWords = {
  offers: 'powder XRD pattern',
  properties: [
    {
      name: 'powder XRD pattern, with its strongest peaks',
      phrases: `[powder] ${XRD} [pattern|spectrum|spectra|peak|reflection|line] | powder pattern | bragg (peak|reflection|angle)`,
    },
  ],
  forms: [
    {
      phrases: '$element (kα|k alpha|kalpha|ka) [radiation|line|source] | $element (radiation|anode|tube)',
      meaning: ({ element }) => `${element} Kα radiation`,
      read({ element }) {
        if (ANODES.includes(element)) return { radiation: element };
        throw new Rejection(`The anodes are ${ANODES.join(', ')}. For ${element}, give the wavelength in Å.`);
      },
    },
  ],
  flags: ANODES.map((radiation) => ({
    phrases: `${radiation}kα | ${radiation}kalpha | ${radiation}ka`,
    meaning: `${radiation} Kα radiation`,
    sets: { radiation },
  })),
  quantities: [
    {
      name: 'wavelength',
      labels: 'wavelength | λ | lambda | x ray',
      unit: 'Å',
      shapes: ['single', 'list'],
      read: ({ values }) => values.map((radiation) => ({ radiation })),
    },
    {
      name: '2θ',
      labels: `${TWO_THETA} [range|angle|value]`,
      unit: '°',
      shapes: ['range'],
      unlabelled: [0, 180],
      unitless: [0, 180],
      read({ values, step }) {
        if (step !== undefined) throw new Rejection('A pattern is a list of peaks, and has no step. Leave it out.');
        return { range: values };
      },
    },
  ],
  filler: `strongest | most intense | peak | reflection | intensity | position | angle | ${TWO_THETA} [range|angle|value] | range
    | d spacing | hkl | miller (index|indices) | pattern | powder | radiation | x ray`,
  takesNoMethod: true,
  reportsIn: ['°', 'Å'],
};
