import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { cleanup } from '../support/cleanup.ts';
import { DEPLOYMENTS } from '../support/deployments.ts';
import type { Workplace } from '../support/workplace.ts';
import { siliconPoscar } from './studies.ts';

describe.each(DEPLOYMENTS)('$name', ({ open }) => {
  const defer = cleanup(afterAll);
  let place: Workplace;
  beforeAll(async () => {
    place = await open(defer);
    place.write('crowded.vasp', siliconPoscar(0.01));
    place.write('misspelt.yaml', { materials: ['Si'], method: { ecutwcf: 30 }, steps: ['relax'] });
  });

  test.each([
    ['an empty request', [''], /empty/i],
    ['an unknown element', ['Bulk modulus of Xq2O3'], /Xq/],
    ['overlapping atoms', ['Relax this structure', '--attach', 'crowded.vasp'], /crowded\.vasp.*Å/],
    ['a missing file', ['Relax this structure', '--attach', 'absent.cif'], /no file absent\.cif/],
    ['a misspelt YAML key', ['misspelt.yaml'], /ecutwcf.*ecutwfc/],
    ['a property beyond the product', ['the Curie temperature of iron'], /Curie/],
  ])('%s gets one message and exit 2, and starts nothing', async (_, args, message) => {
    const { code, json, stderr } = await place.solido('run', ...args, '--out', 'out');
    expect({ code, json }).toEqual({ code: 2, json: { status: 'rejected', reason: expect.stringMatching(message) } });
    expect(stderr).toBe(`${json.reason}\n`);
    expect(stderr).toMatch(/^.+\n$/);
    expect(place.pw.starts()).toEqual([]);
    expect(existsSync(join(place.folder, 'out'))).toBe(false);
    expect((await place.solido('list')).json).toEqual([]);
  });

  test('without --json, the message is all that is printed', async () => {
    expect(await place.start('run', 'the Curie temperature of iron').ended).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/^.*Curie.*\n$/),
    });
  });
});
