import type { RecipeWords } from '../../reader/vocabulary.ts';

export const words: RecipeWords = {
  offers: 'total energy, forces, stress and magnetic moment',
  properties: [
    {
      name: 'self-consistent calculation',
      phrases: 'scf | self consistent [field] | single point [energy] | singlepoint | static (calculation|run|energy)',
    },
    { name: 'total energy', phrases: '[total|ground state] energy [per atom]' },
    { name: 'forces', phrases: '[atomic|residual|maximum|max|largest|hellmann feynman] force [acting]' },
    { name: 'stress', phrases: '[residual] (stress [tensor]|pressure)' },
    {
      name: 'magnetic moment and state',
      phrases: `[total|absolute|net|total and absolute|saturation] (magnetisation|[magnetic|spin|spin magnetic] moment) [per [unit] cell]
        | magnetic ([ground] state|order|ordering|property) | magnetism`,
      predicates: 'magnetic | ferromagnetic | ferromagnet | nonmagnetic | non magnetic',
      options: { magnetization: true },
      ofRelaxed: true,
      opposite: 'nonmagnetic',
    },
  ],
  reportsIn: ['eV', 'eV/atom', 'eV/Å', 'GPa', 'μB'],
  start: { given: { geometry: 'as-given' }, relaxed: { geometry: 'relaxed' } },
};
