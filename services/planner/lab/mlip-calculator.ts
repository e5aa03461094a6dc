import type { Structure } from '#lib/crystal/structure.ts';
import { type Dispersion, methodName, type Protocol } from '#lib/study/method.ts';
import { call } from '#lib/tasks/call.ts';
import { choosePotential, chooseTheory, type Potential, runPotential } from '#lib/tasks/mlip.ts';
import type { Calculator, Order, Point, Thresholds } from './calculator.ts';
import { calculate, type Session } from './session.ts';

/** Steps of a potential cost little, so even the loosest are tighter than those of pw.x. */
const THRESHOLDS: Record<Protocol, Thresholds> = {
  fast: { forceEvPerAngstrom: 0.01, stressGPa: 0.05 },
  balanced: { forceEvPerAngstrom: 0.002, stressGPa: 0.01 },
  precise: { forceEvPerAngstrom: 0.001, stressGPa: 0.005 },
  reference: { forceEvPerAngstrom: 0.002, stressGPa: 0.01 },
};

export interface MlipCalculator extends Calculator {
  potential: Potential;
  /** "the SevenNet-0 potential [@sevennet] with D3 dispersion [@d3]". */
  phrase: string;
  name: string;
  /** What is added to the potential, which can be less than the method asks for. */
  dispersion: Dispersion;
  run(structure: Structure, order: Order): Promise<Point & { converged: boolean }>;
}

export async function mlipCalculator(session: Session, forceThreshold?: number): Promise<MlipCalculator> {
  const { caller, notes, step, material } = session;
  const { engine, protocol } = step.method;
  const potential = await call(caller, choosePotential, { name: step.method.potential });
  // Chosen once for the material, so that all its energies can be compared.
  const asked = { potential: potential.name, structure: material.structure, dispersion: step.method.dispersion };
  const { domain, domainReason = '', trainedOn, dispersion, reason } = await call(caller, chooseTheory, asked);
  const thresholds = { ...THRESHOLDS[protocol], ...(forceThreshold && { forceEvPerAngstrom: forceThreshold }) };
  const correction = { none: '', d3bj: ' with D3(BJ) dispersion [@d3][@d3bj]', d3zero: ' with D3(0) dispersion [@d3]' }[
    dispersion
  ];
  const qualifiers = [domain?.task, trainedOn !== 'PBE' && trainedOn].filter(Boolean).join(', ');
  const name = methodName({
    functional: qualifiers ? `${potential.title}[${qualifiers}]` : potential.title,
    dispersion,
  });
  const task = domain ? ` on its ${domain.task} task` : '';
  const training = trainedOn === 'PBE' ? '' : ` (trained on ${trainedOn})`;
  if (engine === 'mlip')
    notes.choose([
      { setting: 'Method', value: name, reason: `The potential was asked for in place of pw.x. ${reason}` },
    ]);
  if (domain) notes.choose([{ setting: 'UMA task', value: domain.task, reason: domainReason }]);

  return {
    potential,
    dispersion,
    thresholds,
    phrase: `the ${potential.title} potential [@${potential.citation}]${task}${training}${correction}`,
    name,
    async run(structure, { label, freedom = 'nothing', pressureGPa = 0 }) {
      session.rehearsal?.();
      const limits = { forceThreshold: thresholds.forceEvPerAngstrom, stressThresholdGPa: thresholds.stressGPa };
      const input = {
        structure,
        potential: { name: potential.name, checksum: potential.checksum },
        domain,
        dispersion,
        freedom,
        pressureGPa,
        ...limits,
      };
      const { output } = await calculate(session, label, runPotential, input);
      const record = await caller.files.put(`${JSON.stringify({ input, output }, null, 1)}\n`);
      return { ...output, evidence: notes.file(label, { 'potential.json': record }) };
    },
  };
}
