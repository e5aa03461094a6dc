import { expect } from '@jest/globals';
import { type Config, readConfig } from '../../lib/config.ts';
import { choosePotential, runPotential } from '../../lib/tasks/mlip.ts';
import { createService } from '../../services/mlip/service.ts';

export const crystal = (lattice: number[][], ...sites: any[][]): any => ({
  lattice,
  sites: sites.map(([element, position, fixed]) => ({ element, position, ...(fixed && { fixed }) })),
});
export const fcc = (a: number) => [0, 1, 2].map((i) => [0, 1, 2].map((j) => (i === j ? 0 : a / 2)));
export const box = (a: number, c = a) => [
  [a, 0, 0],
  [0, a, 0],
  [0, 0, c],
];
export const silicon = crystal(fcc(5.43), ['Si', [0, 0, 0]], ['Si', [0.25, 0.25, 0.25]]);
export const crooked = crystal(
  [
    [0.1, 2.2, 2.1],
    [2.1, 0, 2.3],
    [2.0, 2.1, -0.1],
  ],
  ['Mg', [0, 0, 0]],
  ['O', [0.46, 0.52, 0.55]],
);
export const ozone = crystal(box(10), ['O', [0.5, 0.5, 0.5]], ['O', [0.61, 0.56, 0.5]], ['O', [0.39, 0.57, 0.52]]);

export const near = (rows: number[][], digits: number) => rows.map((row) => row.map((x) => expect.closeTo(x, digits)));

const DEFAULTS = {
  dispersion: 'none',
  freedom: 'nothing',
  pressureGPa: 0,
  forceThreshold: 1e-3,
  stressThresholdGPa: 0.02,
};

/** The service's handlers without a bus. It reads `variables` as its environment when it starts. */
export async function openService(variables: Record<string, string> = {}, overrides: Partial<Config> = {}) {
  const before = { ...process.env };
  Object.assign(process.env, { SOLIDO_DEVICE: 'cpu', ...variables });
  const config = { ...readConfig({ cores: 1 }), ...overrides };
  const service = await Promise.resolve(createService({ config } as any)).finally(() => {
    for (const name of Object.keys(process.env)) if (!(name in before)) delete process.env[name];
    Object.assign(process.env, before);
  });
  const call = async (task: any, input: any, signal = new AbortController().signal): Promise<any> =>
    service.handlers.find((handler) => handler.task === task)!.run(task.input.parse(input), { signal } as any);
  return {
    config,
    call,
    choose: (name: string) => call(choosePotential, { name }),
    run: (potential: any, structure: any, more = {}, signal?: AbortSignal) =>
      call(runPotential, { structure, potential, ...DEFAULTS, ...more }, signal),
    close: () => service.close!(),
  };
}
