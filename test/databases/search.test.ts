import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Failure, Rejection } from '../../lib/errors.ts';
import { folderStore } from '../../lib/store/folder-store.ts';
import { findAnywhere } from '../../services/geometry/find.ts';
import { describeWithSharedData, sharedData } from '../support/shared-data.ts';
import { startStandIn } from './stand-in.ts';

let server: Awaited<ReturnType<typeof startStandIn>>;
let data: string;
beforeEach(async () => {
  server = await startStandIn();
  data = mkdtempSync(join(tmpdir(), 'solido-databases-'));
});
afterEach(() => {
  server.close();
  rmSync(data, { recursive: true });
});

const find = (request, { offline = false, env = {} } = {}) =>
  findAnywhere(request, {
    files: folderStore(data),
    offline,
    env: { ...server.env, ...env },
    signal: new AbortController().signal,
  });
const answer =
  (status: number, body: unknown, headers = {}) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

test.each([
  ['oqmd', '2'],
  ['Materials Project', 'mp-2'],
])('%s gives the lowest observed polymorph over all pages, and names the others', async (source, id) => {
  const { phase, origin, provenance } = await find({ formula: 'TiO2', source });
  expect([phase, origin!.id, server.requests.length]).toEqual(['rutile', id, 2]);
  expect(provenance.join(' ')).toMatch(
    /3 \(anatase, -50 meV\/atom, not observed\); (mp-)?1 \(brookite, 50 meV\/atom\)/,
  );
});

test.each(['anatase', 'I4_1/amd', '141'])('the phase %s picks its entry', async (phase) => {
  expect((await find({ formula: 'TiO2', phase, source: 'oqmd' })).origin).toEqual({ source: 'oqmd', id: '3' });
});

test("OQMD's three digits keep their symmetry", async () => {
  expect((await find({ formula: 'zinc oxide', source: 'OQMD' })).symmetry.spaceGroup).toBe(186);
});

test.each([{ id: 'mp-149' }, { id: 'mp-ft' }, { id: 'MP-aaaaaaft' }, { id: 'oqmd-149' }, { id: '149', source: 'cod' }])(
  '%j is silicon',
  async (request) => {
    expect(await find(request)).toMatchObject({ formula: 'Si', phase: 'diamond', known: { character: 'insulator' } });
  },
);

test('an id that is another material, or from nowhere, is refused', async () => {
  await expect(find({ id: 'mp-149', formula: 'Ge' })).rejects.toThrow('has Si in diamond as mp-149, but no Ge');
  await expect(find({ id: '149' })).rejects.toThrow('Which database');
  await expect(find({ id: '1" OR nelements>0', source: 'cod' })).rejects.toThrow('answered 400 (Bad filter)');
  expect(server.requests.at(-1)!.url.searchParams.get('filter')).toBe('id="1\\" OR nelements>0"');
});

test('without energies, one kind of structure gives the median volume and several give a question', async () => {
  expect((await find({ formula: 'ZnO', source: 'cod' })).origin!.id).toBe('4');
  await expect(find({ formula: 'TiO2', source: `${server.address}/other` })).rejects.toThrow(
    /1 \(brookite\); 2 \(rutile\); 3 \(anatase\). Which/,
  );
});

test("a provider is found through the consortium's list", async () => {
  expect((await find({ formula: 'Si', source: 'cloud/bulk' })).formula).toBe('Si');
  expect(server.requests.at(-1)!.url.pathname).toBe('/bulk/v1/structures');
  await expect(find({ formula: 'Si', source: 'cloud' })).rejects.toThrow('cloud/bulk, cloud/layers');
  await expect(find({ formula: 'Si', source: 'clowd' })).rejects.toThrow('Did you mean "cloud"?');
});

test('with no source, the library comes first, and then each database in turn', async () => {
  expect((await find({ formula: 'Si' })).origin).toBeUndefined();
  expect((await find({ formula: 'CaTiO3', phase: 'Pnma' })).origin).toBeUndefined();
  expect(server.requests).toHaveLength(0);
  await expect(find({ formula: 'ScN' }, { env: { MP_API_KEY: '' } })).rejects.toThrow(
    'ScN is not in the built-in library. OQMD has no entry for ScN. The Materials Project was not searched: it needs a key in MP_API_KEY. COD has no entry for ScN.',
  );
  server.surprises.push(answer(400, {}));
  const { origin, provenance } = await find({ formula: 'GeO2' });
  expect([origin!.source, provenance[0]]).toEqual(['mp', expect.stringContaining('OQMD was not searched')]);
});

test('a named source is never replaced', async () => {
  await expect(find({ formula: 'MgO', source: 'oqmd' })).rejects.toThrow(Rejection);
  await expect(find({ formula: 'Si', source: 'mp' }, { env: { MP_API_KEY: 'wrong' } })).rejects.toThrow(
    '401 (Invalid authentication',
  );
  server.surprises.push((response) => response.end('<html>Maintenance</html>'));
  await expect(find({ formula: 'Si', source: 'oqmd' })).rejects.toThrow(Failure);
});

test('throttling, a gateway error and a silent server are retried, after the pause that was asked for', async () => {
  server.surprises.push(answer(429, {}, { 'retry-after': '1' }), answer(502, {}), () => {});
  expect(
    (await find({ formula: 'Si', source: 'oqmd' }, { env: { SOLIDO_DATABASE_TIMEOUT_SECONDS: '2' } })).formula,
  ).toBe('Si');
  expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(950);
});

test('what was found once is found offline, by formula and by the id that a study pins', async () => {
  await expect(find({ formula: 'TiO2', source: 'oqmd' }, { offline: true })).rejects.toThrow('SOLIDO_OFFLINE is set');
  expect(server.requests).toHaveLength(0);
  const first = await find({ formula: 'TiO2', source: 'oqmd' });
  for (const request of [{ formula: 'O2Ti', source: 'oqmd' }, first.origin])
    expect((await find(request, { offline: true })).structure).toEqual(first.structure);
  expect(server.requests).toHaveLength(2);
});

test('a study pins the entry that it chose', async () => {
  writeFileSync(join(data, 'study.yaml'), '{materials: [{formula: TiO2, source: oqmd}], steps: [relax]}');
  const env = { ...process.env, ...server.env, SOLIDO_OFFLINE: '', SOLIDO_DATA: data };
  const { stdout } = await promisify(execFile)('scripts/solido', ['plan', join(data, 'study.yaml'), '--json'], { env });
  expect(JSON.parse(stdout).study.materials).toEqual([
    { name: 'TiO2', formula: 'TiO2', phase: 'rutile', source: 'oqmd', id: '2' },
  ]);
});

describeWithSharedData('recorded replies', () => {
  const recorded = (name: string) => JSON.parse(readFileSync(join(sharedData, 'api-replies', `${name}.json`), 'utf8'));
  const last = (reply) => answer(200, { ...reply, links: { next: null } });

  test("OQMD's OPTIMADE pages are followed, on the server that was named", async () => {
    server.surprises.push(
      answer(200, recorded('oqmd-optimade-structures-page1')),
      last(recorded('oqmd-optimade-structures-page2')),
    );
    const { formula, origin } = await find({ formula: 'AlCuO2', source: server.address });
    expect([formula.length, origin!.id, server.requests[1].url.searchParams.get('page_offset')]).toEqual([
      6,
      '4066011',
      '200',
    ]);
  });

  test('rows of OQMD, Materials Cloud and the Materials Project are read', async () => {
    server.surprises.push(last({ data: recorded('oqmd-rest-formationenergy-data-only') }));
    expect((await find({ formula: 'He', phase: 'hcp', source: 'oqmd' })).origin!.id).toBe('8085');
    server.surprises.push(last(recorded('materialscloud-optimade-structures')));
    expect((await find({ formula: 'Na4Al3Si3O12Cl', source: server.address })).origin!.id).toBe('903');
    server.surprises.push(last({ data: [recorded('mp-optimade-mp-7000').data] }));
    expect((await find({ id: 'mp-7000', source: server.address })).phase).toBe('quartz');
  });

  test('rows without structures, and molecules in boxes, are not taken for crystals', async () => {
    server.surprises.push(last(recorded('oqmd-rest-formationenergy')));
    await expect(find({ formula: 'NaAlH2CO5', source: 'oqmd' })).rejects.toThrow('no usable entry');
    const layers = recorded('materialscloud-optimade-mc2d');
    server.surprises.push(last({ data: layers.data.slice(0, 1) }));
    await expect(find({ formula: 'Te', source: server.address })).rejects.toThrow('but no Te');
  });
});
