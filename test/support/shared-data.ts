import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, test } from '@jest/globals';

/** Public files that keep their own licences, and so live beside the checkout. */
export const sharedData = resolve('../shared/data');
export const hasSharedData = existsSync(sharedData);

export function describeWithSharedData(name: string, tests: () => void): void {
  if (hasSharedData) describe(name, tests);
  else describe(name, () => test.skip('skipped: the public test files in ../shared/data are absent', () => {}));
}
