import type { RecipeWords } from '../../reader/vocabulary.ts';

const GAP = '([band|energy|energy band] gap [energy]|bandgap [energy])';

export const words: RecipeWords = {
  offers: 'band structure and band gap',
  properties: [
    {
      name: 'band structure',
      phrases:
        '[energy] band [structure|dispersion] | bandstructure | electronic (structure|dispersion) | energy dispersion',
    },
    {
      name: 'band edges',
      phrases:
        '(valence [and conduction]|conduction [and valence]) band [maximum|minimum|edge] | [of] (vbm|cbm) | band edge',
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
    | nscf | non (scf|self consistent) | fermi (level|energy) (marked|shown|indicated|[set] (at|to) zero) | (relative to|near|around|mark|marking) fermi (level|energy)
    | nature | character | kind | width | location | position | lie | seekpath`,
  reportsIn: ['eV', 'μB'],
  includes: [{ property: 'self-consistent calculation' }],
  start: { given: { geometry: 'as-given' }, relaxed: { geometry: 'relaxed' } },
  needsElectrons: true,
};
