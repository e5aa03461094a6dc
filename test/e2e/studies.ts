import { expect } from '@jest/globals';

/** Far from converged, and so over in about a second. */
export const TINY = { protocol: 'fast', functional: 'PBE', ecutwfc: 14, kMesh: [2, 2, 2] };

export const singlePoint = (ecutwfc = TINY.ecutwfc) => ({
  materials: ['Si'],
  method: { ...TINY, ecutwfc },
  steps: ['single-point'],
});

/** Three calculations, with a tolerance that they meet. */
export const cutoffScan = (cutoffs = [12, 14, 16]) => ({
  materials: ['Si'],
  method: { protocol: 'fast', functional: 'PBE', kMesh: TINY.kMesh },
  steps: [{ recipe: 'convergence', options: { cutoffs, tolerance: 500 } }],
});

/** Diamond silicon's primitive cell, whose second atom belongs at 0.25. */
export const siliconPoscar = (position = 0.25) => `Si
5.47
0 0.5 0.5
0.5 0 0.5
0.5 0.5 0
Si
2
Direct
0 0 0
${position} ${position} ${position}
`;

export const answerTo = (result, quantity: string) =>
  result.answers.find((answer) => answer.quantity === quantity)?.value;

export function expectBetween(value: number, lowest: number, highest: number): void {
  expect(value).toBeGreaterThan(lowest);
  expect(value).toBeLessThan(highest);
}

/** Returns the result. On a mismatch, shows what the command said. */
export function verified({ code, json, stderr }) {
  if (code !== 0 || json?.status !== 'verified') throw new Error(`Exit ${code}: ${json?.reason}\n${stderr}`);
  return json;
}
