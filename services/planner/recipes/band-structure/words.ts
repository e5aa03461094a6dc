import type { RecipeWords } from '../../reader/vocabulary.ts';

const GAP = '([band|energy|energy band] gap [energy]|bandgap [energy])';

export const words: RecipeWords = {
  offers: 'band structure and band gap',
  properties: [
    {
      name: 'band structure',
      phrases: '[energy] band [structure|dispersion] | bandstructure | electronic (structure|dispersion)',
    },
    { name: 'band gap', phrases: `[fundamental|kohn sham|ks] ${GAP} | eg | e g` },
    {
      name: 'kind of band gap',
      phrases: `(direct|indirect) [(or|and|/|vs) (direct|indirect)] [${GAP}] | metallicity
        | (metal|metallic) or (insulator|insulating|semiconductor|semiconducting)`,
      predicates: 'metal | metallic | insulator | insulating | semiconductor | semiconducting | conductor | gapped',
    },
  ],
  filler: `along | high symmetry [k] [path|line|point|direction] | (k [point]|band) path | kpath | path | brillouin zone
    | nscf | non (scf|self consistent) | nature | character | kind | seekpath`,
  reportsIn: ['eV', 'μB'],
  includes: [{ property: 'magnetic moment and state' }, { property: 'self-consistent calculation' }],
  start: { given: { geometry: 'as-given' }, relaxed: { geometry: 'relaxed' } },
  needsElectrons: true,
};
