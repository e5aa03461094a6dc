import { hash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeEach, describe, expect, test } from '@jest/globals';
import { projectRoot } from '../../lib/config.ts';
import { chooseTheory } from '../../lib/tasks/mlip.ts';
import { box, crystal, openService, ozone, silicon } from './support.ts';

const home = mkdtempSync(join(tmpdir(), 'solido-'));
let requests: { url?: string; authorization?: string }[] = [];
const hub = createServer(({ url, headers: { authorization } }, response) => {
  requests.push({ url, authorization });
  if (url?.includes('UMA') && authorization !== 'Bearer granted') response.writeHead(401).end();
  else if (url?.includes('omat'))
    response.writeHead(200, { 'content-length': 99 }).write('cut', () => response.destroy());
  else if (url?.includes('0b3')) response.writeHead(200, { 'content-type': 'text/html' }).end('Log in');
  else response.end('weights');
}).listen(0, '127.0.0.1');
await once(hub, 'listening');
const address = `http://127.0.0.1:${(hub.address() as any).port}`;

beforeEach(() => {
  requests = [];
  rmSync(home, { recursive: true, force: true });
});
afterAll(() => {
  hub.close().closeAllConnections();
  rmSync(home, { recursive: true, force: true });
});

function open({ offline = false, ...variables }: any = {}) {
  const places = { HF_ENDPOINT: address, SOLIDO_MACE_URL: address, FAIRCHEM_CACHE_DIR: home, XDG_CACHE_HOME: home };
  return openService({ ...places, HF_TOKEN: '', SOLIDO_POTENTIALS: '', ...variables }, { home, offline });
}
const choose = async (name: string, options = {}) => (await open(options)).choose(name);
function write(path: string, content = 'weights') {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), content);
}
const markInstalled = (name: string) =>
  cpSync(join(projectRoot, `infra/environments/${name}.txt`), join(home, 'engines', name, '.installed'));

describe('weights', () => {
  test('auto takes the first family with both environment and weights, and fetches nothing', async () => {
    const auto = async (options = {}) => (await choose('AUTO', options)).name;
    expect(await auto()).toBe('sevennet-0');
    write('mace/macempa0mediummodel');
    markInstalled('uma');
    expect(await auto()).toBe('sevennet-0');
    markInstalled('mace');
    expect(await auto()).toBe('mace-mpa-0');
    write('models--facebook--UMA/snapshots/abc/checkpoints/uma-s-1p1.pt');
    expect(await auto()).toBe('uma-s-1p1');
    expect(await auto({ SOLIDO_DEVICE: 'cuda' })).toBe('sevennet-0');
    expect([requests, readdirSync(join(home, 'engines'))]).toEqual([[], ['mace', 'uma']]);
  });

  test('a name is downloaded once, and the token goes to the hub alone', async () => {
    const service = await open({ HF_TOKEN: 'granted' });
    const [uma] = await Promise.all([service.choose('uma'), service.choose('UMA')]);
    expect(uma).toMatchObject({ name: 'uma-s-1p2p1', checksum: hash('sha256', 'weights') });
    await service.choose('mace');
    await choose('mace', { offline: true });
    expect(requests).toEqual([
      { url: '/facebook/UMA/resolve/main/checkpoints/uma-s-1p2p1.pt', authorization: 'Bearer granted' },
      { url: '/mace-mp/releases/download/mace_mpa_0/mace-mpa-0-medium.model' },
    ]);
  });

  test('gated, cut or false downloads say what to do, and leave nothing', async () => {
    await expect(choose('uma')).rejects.toThrow(/HTTP 401.*ask for access.*HF_TOKEN/);
    await expect(choose('mace-omat-0')).rejects.toThrow(/could not be downloaded.*save http/);
    await expect(choose('mace-mp-0b3')).rejects.toThrow('sent a web page');
    await expect(choose('uma', { HF_TOKEN: 'sec\nret' })).rejects.not.toThrow(/sec\nret/);
    expect(readdirSync(join(home, 'potentials'))).toEqual([]);
  });

  test.each(['uma', 'mace'])('offline, %s is refused without a request', async (name) => {
    await expect(choose(name, { offline: true })).rejects.toThrow(/SOLIDO_OFFLINE forbids.*save http.* as /);
    expect(requests).toEqual([]);
  });

  test("the user's checkpoint has the checksum of today's file", async () => {
    write(
      'potentials.yaml',
      '\uFEFFMine:\r\n  family: mace\r\n  file: a.model\r\n  trainedOn: PBE\r\n  elements: [Si]\r\n',
    );
    const service = await open();
    await expect(service.choose('mine')).rejects.toThrow(/a.model, is not there/);
    for (const content of ['first', 'and second']) {
      write('a.model', content);
      expect(await service.choose('mine')).toMatchObject({ checksum: hash('sha256', content), elements: ['Si'] });
    }
  });

  test.each([
    ['mine: { family: mace, file: a }', 'trainedOn is missing'],
    ['uma: { family: uma, file: a }', 'cannot name a potential'],
    ['mine: [', 'cannot be read as YAML'],
  ])('the list "%s" is refused', async (text, message) => {
    write('potentials.yaml', text);
    await expect(choose('mine')).rejects.toThrow(message);
  });

  test('an unknown device is refused', () => expect(open({ SOLIDO_DEVICE: 'tpu' })).rejects.toThrow('cpu or cuda'));
});

describe('the level of theory', () => {
  const cartesian = ([a, b, c]: any, ...sites: any[]) =>
    crystal(
      [
        [a, 0, 0],
        [0, b, 0],
        [0, 0, c],
      ],
      ...sites.map(([element, x, y, z]) => [element, [x / a, y / b, z / c]]),
    );
  // Zinc on a cubic net, linked along each axis by O-C-C-O.
  const linkers = [0, 1, 2].flatMap((axis) =>
    Object.entries({ 2: 'O', 3.3: 'C', 4.7: 'C', 6: 'O' }).map(([along, element]) => [
      element,
      ...[0, 1, 2].map((i) => (i === axis ? Number(along) : 0)),
    ]),
  );
  const framework = cartesian([8, 8, 8], ['Zn', 0, 0, 0], ...linkers);
  const copper = [
    ['Cu', 0, 0, 0],
    ['Cu', 1.28, 1.28, 1.8],
  ];
  const theory = async (potential: string, structure: any, more = {}) =>
    (await open()).call(chooseTheory, { potential, structure, dispersion: 'd3bj', ...more });

  test.each([
    ['a crystal', silicon, { task: 'omat' }, 'd3bj'],
    ['a framework', framework, { task: 'odac' }, 'none'],
    ['a clean slab', cartesian([2.56, 2.56, 20], ...copper), { task: 'oc20' }, 'd3bj'],
    ['an adsorbate', cartesian([2.56, 2.56, 20], ...copper, ['O', 0, 0, 2.7]), { task: 'oc20' }, 'd3bj'],
    ['a sheet', cartesian([2.4, 2.4, 20], ['Si', 0, 0, 0]), { task: 'omat' }, 'd3bj'],
    ['ozone', ozone, { task: 'omol', charge: 0, spin: 1 }, 'none'],
    [
      'split O2',
      cartesian([9, 9, 9], ['O', 0, 0, 0.6], ['O', 0, 0, 8.4]),
      { task: 'omol', charge: 0, spin: 3 },
      'none',
    ],
    ['OH', crystal(box(10), ['O', [0, 0, 0]], ['H', [0, 0, 0.1]]), { task: 'omol', charge: 0, spin: 2 }, 'none'],
  ])('UMA on %s', async (_, structure, domain, dispersion) => {
    expect(await theory('uma', structure)).toMatchObject({ domain, dispersion });
  });

  test('a framework without dispersion does not get the task that has it', async () => {
    expect(await theory('uma', framework, { dispersion: 'none' })).toMatchObject({ domain: { task: 'omat' } });
  });

  test('a charge is used or refused', async () => {
    expect((await theory('uma', ozone, { charge: -1 })).domain).toEqual({ task: 'omol', charge: -1, spin: 2 });
    await expect(theory('uma', ozone, { multiplicity: 2 })).rejects.toThrow('24 electrons');
    await expect(theory('mace', ozone, { charge: 1 })).rejects.toThrow('cannot be given a charge');
  });

  test('a checkpoint that has dispersion gets no more', async () => {
    write('potentials.yaml', 'mine: { family: mace, file: a, trainedOn: PBE-D3(BJ) }');
    expect(await theory('mine', silicon)).toMatchObject({ dispersion: 'none', trainedOn: 'PBE-D3(BJ)' });
    expect(await theory('mace', framework)).toMatchObject({ domain: undefined, dispersion: 'd3bj' });
  });
});
