import { Rejection } from '#lib/errors.ts';
import { valuesOf } from '../../reader/amounts.ts';
import { KEEPING, LATTICE_CONSTANT, STRUCTURE, verbs } from '../../reader/english.ts';
import type { RecipeWords } from '../../reader/vocabulary.ts';

const RELAX = '(relax|relaxing|optimise|optimising|minimise|minimising)';
const RELAXATION = '(relaxation|optimisation|minimisation)';
const IONS = '(ion|atom|[atomic|ionic|internal|atom] (position|coordinate)|internal (parameter|degree of freedom))';
const CELL = `([unit] cell [shape|volume|shape and volume] | lattice | volume | ${LATTICE_CONSTANT})`;
const BOTH = `[both] (${CELL} (and|+|&) ${IONS} | ${IONS} (and|+|&) ${CELL} | everything)`;
const FIXED = '(fixed|constant|frozen|unchanged)';
const FREE = '(relax|move|change|vary)';
const FORCE = '[maximum|max|residual|all|largest|atomic] force [component]';
const LIMIT = '(threshold|tolerance|criterion|criteria|limit|cutoff)';

export const words: RecipeWords = {
  offers: 'relaxed structure and lattice constants',
  properties: [
    {
      name: 'relaxation',
      phrases: `${RELAX} [experimental ${STRUCTURE}] | [structural|structure|geometry|geometric] ${RELAXATION} | geometry opt
        | (minimise|minimising) [total] energy | energy minimisation | [fully] (relaxed|optimised|equilibrium) ${STRUCTURE}`,
      leads: true,
      opposite: 'relaxation-free',
    },
    {
      name: 'relaxation of this phase; no other phase is searched for',
      phrases: `[fully] (ground state|lowest energy|minimum energy) (${STRUCTURE}|phase)`,
      leads: true,
    },
    {
      name: 'relaxation',
      phrases: `vc (relax|relaxation) | vcrelax | (variable cell|full|cell|lattice) [structural|structure|geometry] (${RELAXATION}|relax)
        | fully ${RELAX} | ${RELAX} (fully|${BOTH})`,
      options: { cell: true },
      leads: true,
      opposite: 'fixed cell',
    },
    {
      name: 'relaxation',
      phrases: `${RELAX} [only|just] ${CELL}`,
      options: { cell: true },
      leads: true,
      opposite: 'fixed cell',
      neverAlone: 'When the cell relaxes, its shape and the positions relax too. Leave out "only".',
    },
    {
      name: 'relaxation',
      phrases: `${RELAX} [only|just] [its|their] ${IONS} | (ionic|atomic|internal|${IONS} [only]) ${RELAXATION}
        | ${IONS} [are|should be|is] (relaxed|optimised) | (relaxed|optimised) ${IONS}
        | ${verbs('allow let')} [only] ${IONS} [to] relax`,
      options: { cell: false },
      leads: true,
      opposite: 'relaxation-free',
    },
    {
      name: 'lattice constants',
      phrases: `${LATTICE_CONSTANT} [a|c| a0 | a and c |a , c|a , b (and|,) c|{ a }|{ a (and|,) c }] | a0 | a and c | a , b (and|,) c | c / a [ratio] | cell size | cell angle
        | equilibrium a | (how (big|large) is|size of) [unit] cell`,
      options: { cell: true },
    },
    { name: 'equilibrium volume', phrases: '[atomic|[unit] cell] volume | v0', options: { cell: true } },
    { name: 'density', phrases: '[mass|theoretical] density | how dense is', options: { cell: true } },
    {
      name: 'shortest bond',
      phrases:
        '[shortest] bond (length|distance) | shortest bond | nearest (neighbour|neighbor) (distance|spacing|separation)',
      options: { forBond: true },
    },
    {
      name: 'energy per atom of each relaxed phase; the lowest is the most stable at 0 K',
      phrases: `[energetically] (more|most|less|least) (stable|favourable|favorable) | relative (stability|energy)
        | (lower|lowest) in energy | energetically (favoured|favored|preferred)`,
      options: { cell: true, ranksPhases: true },
      comparesPhases: true,
    },
  ],
  flags: [
    {
      phrases: `${FIXED} ${CELL} | [${KEEPING}] [its|their] ${CELL} [is|kept|held] (fixed|frozen|unchanged)
        | (keep|keeping|hold|holding) ${CELL} constant | (experimental|given) (${LATTICE_CONSTANT}|[unit] cell) | fix ${CELL}
        | fixing ${CELL} | ${IONS} only | (only|just) ${IONS} | (not|without changing) ${CELL}`,
      meaning: 'only the positions relax',
      sets: { cell: false },
    },
    {
      phrases: `variable cell | ${BOTH} | including ${CELL} | (${verbs('allow')}|let|letting) (${CELL}|${BOTH}) [to] ${FREE}`,
      meaning: 'the cell relaxes too',
      sets: { cell: true },
    },
  ],
  quantities: [
    {
      name: 'pressure',
      labels: '[under] [hydrostatic|external|applied|target|isotropic] pressure | p = | compress | compressed',
      unit: 'GPa',
      shapes: ['single', 'list', 'range'],
      unlabelled: [-Infinity, Infinity],
      implies: 'relaxation',
      read: (amount) => valuesOf(amount).map((pressure) => ({ pressure })),
    },
    {
      name: 'force threshold',
      labels: `${FORCE} [convergence] [${LIMIT}] | ${FORCE} [are|is] (converge|converged) | fmax | forc conv thr | [convergence] ${LIMIT}`,
      unit: 'eV/Å',
      shapes: ['single'],
      unlabelled: [0, Infinity],
      isLimit: true,
      read: ({ values }) => ({ forceThreshold: values[0] }),
    },
  ],
  filler: `until [converged|convergence] | to convergence | minimum | vanish | negligible | below | (less|smaller|lower) than | < | ≤ | fall | drop | down | bfgs | hydrostatic
    | to cif [file] | optimal | (keep|keeping|preserve|preserving) symmetry`,
  reportsIn: ['Å', 'Å^3', 'eV', 'eV/atom', 'GPa', 'μB', 'g/cm^3'],
  start: { relaxed: {} },
  keepsCell: ({ cell }) => cell === false,
  complete({ options: { ranksPhases, forBond, ...options }, ...step }) {
    if (step.isCellFixed && (options.cell || options.pressure !== undefined)) {
      throw new Rejection('Relaxing the cell would undo the strain. Say "relax the ions", or leave the strain out.');
    }
    if (step.isCellFixed) options.cell = false;
    // The recipe relaxes the cell of a crystal by itself, and must not be made to relax a molecule's box.
    if (forBond && step.material?.formula && !step.after) options.cell ??= true;
    if (ranksPhases && (options.pressure || step.after?.pressure)) {
      throw new Rejection(
        'Under pressure the enthalpy decides which phase is stable, and Solido does not report it. Leave the pressure out.',
      );
    }
    return { ...step, options };
  },
};
