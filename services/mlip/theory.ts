import { elementOf } from '#lib/crystal/elements.ts';
import type { Structure } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import type { Dispersion } from '#lib/study/method.ts';
import type { Domain, Theory, TheoryRequest } from '#lib/tasks/mlip.ts';
import type { PotentialEntry } from './entry.ts';
import { kindOf } from './system-kind.ts';

/** What the training data of each of UMA's tasks were calculated with. */
const TRAINED_ON = { omat: 'PBE', oc20: 'RPBE', odac: 'PBE-D3(BJ)', omol: 'ωB97M-V' };

/** The functionals that lack dispersion and have D3 parameters, by their names in the dftd3 library. */
const D3_FUNCTIONALS = ['pbe', 'rpbe', 'pbesol'];

export const trainedOn = (entry: PotentialEntry, domain: Domain | undefined): string =>
  entry.trainedOn ?? TRAINED_ON[domain?.task ?? 'omat'];

export const d3FunctionalFor = (level: string): string | undefined =>
  D3_FUNCTIONALS.find((functional) => functional === level.toLowerCase());

function moleculeDomain({ structure: { sites }, charge = 0, multiplicity }: TheoryRequest): Domain {
  const electrons = sites.reduce((sum, { element }) => sum + elementOf(element).number, -charge);
  // The common molecules whose ground state is a triplet.
  const formula = sites.map(({ element }) => element).sort();
  const isTriplet = charge === 0 && ['O O', 'S S', 'O S', 'H N', 'C H H', 'O', 'C', 'S'].includes(formula.join(' '));
  const spin = multiplicity ?? (isTriplet ? 3 : 1 + (electrons % 2));
  if (spin > electrons + 1 || (electrons + spin) % 2 === 0)
    throw new Rejection(`A molecule with ${electrons} electrons cannot have the spin multiplicity ${spin}.`);
  return { task: 'omol', charge, spin };
}

function umaDomain(structure: Structure, request: TheoryRequest): { domain: Domain; why: string } {
  const task = (name: Domain['task'], why: string) => ({ domain: { task: name }, why });
  switch (kindOf(structure)) {
    case 'molecule': {
      const domain = moleculeDomain(request);
      return { domain, why: `It is a molecule, with charge ${domain.charge} and spin multiplicity ${domain.spin}.` };
    }
    case 'metal-surface':
      return task(
        'oc20',
        'It is a slab with a metal. A clean slab gets the task of one with an adsorbate, to match it.',
      );
    case 'other-surface':
      return task('omat', 'It is a sheet or slab without a metal, which the catalysis data do not cover.');
    case 'framework':
      return request.dispersion === 'd3bj'
        ? task('odac', 'It is a porous metal-organic framework.')
        : task('omat', 'It is a metal-organic framework, but the odac task includes D3(BJ), which was not wanted.');
    case 'bulk':
      return task('omat', 'It is a bulk crystal.');
  }
}

/** Which level of theory the potential stands in for on this system, and what is added to it. */
export function theoryFor(entry: PotentialEntry, request: TheoryRequest): Theory {
  const uma = entry.family.name === 'uma' ? umaDomain(request.structure, request) : undefined;
  if ((request.charge || request.multiplicity) && uma?.domain.task !== 'omol')
    throw new Rejection(`${entry.title} cannot be given a charge or a spin here. Only UMA takes them, for a molecule.`);
  const level = trainedOn(entry, uma?.domain);
  const canAdd = d3FunctionalFor(level) !== undefined;
  const dispersion: Dispersion = canAdd ? request.dispersion : 'none';
  const correction = canAdd
    ? `so it gets the dispersion correction that ${level} would`
    : `so it has the dispersion that ${level} has, and no D3 is added to it or taken from it`;
  const reason = `It stands in for ${level}, ${correction}.`;
  return { domain: uma?.domain, domainReason: uma?.why, trainedOn: level, dispersion, reason };
}
