import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { compositionOf, formatFormula, parseFormula, reduced, sameComposition } from '../../lib/crystal/formula.ts';
import { apply } from '../../lib/crystal/vector.ts';
import { findInLibrary } from '../../services/geometry/find.ts';
import { onPrototype } from '../../services/geometry/library/prototypes.ts';

/** Structures are the library's. Ids, energies and flags are made up. */
const ROWS = [
  ['TiO2', 'brookite', 1, -3.2, true],
  ['TiO2', 'rutile', 2, -3.25, true],
  ['TiO2', 'anatase', 3, -3.3, false],
  ['ZnO', 'wurtzite', 4, -1.7, true],
  ['ZnO', 'wurtzite', 5, -1.6, true, { c: 5.3 }],
  ['ZnO', 'wurtzite', 6, -1.6, true, { c: 5.0 }],
  ['Si', 'diamond', 149, 0, true],
  ['GeO2', 'rutile', 7, -2, true],
].map(([formula, phase, id, energy, observed, lattice]: any) => ({
  formula,
  id,
  energy,
  observed,
  structure:
    formula === 'GeO2'
      ? onPrototype(parseFormula(formula), phase)!.structure
      : findInLibrary({ formula, phase, lattice }).structure,
}));

const ofFormula = (formula: string) =>
  ROWS.filter((row) => sameComposition(parseFormula(row.formula), parseFormula(formula)));
const alphabetical = ({ structure }) =>
  formatFormula(Object.fromEntries(Object.entries(reduced(compositionOf(structure))).sort()));
const PAGE = 2;
export const MP_KEY = 'k'.repeat(32);

/** One loopback server that behaves as OQMD, the Materials Project and OPTIMADE providers are documented to. */
export async function startStandIn() {
  const standIn = {
    requests: [] as { url: URL; at: number }[],
    /** Each takes over one request. */
    surprises: [] as ((response: ServerResponse) => void)[],
    address: '',
    env: {} as Record<string, string>,
    close: () => void server.close().closeAllConnections(),
  };

  function reply(url: URL, key: unknown): [number, unknown] {
    const parameter = (name: string) => url.searchParams.get(name) ?? '';
    const page = (rows: unknown[], offsetName: string, linkTo: (href: string) => unknown) => {
      const offset = Number(parameter(offsetName));
      const next = new URL(url);
      next.searchParams.set(offsetName, String(offset + PAGE));
      return {
        data: rows.slice(offset, offset + PAGE),
        links: { next: offset + PAGE < rows.length ? linkTo(next.href) : null },
        meta: { more_data_available: true },
      };
    };

    if (url.pathname === '/oqmdapi/formationenergy') {
      const rows: unknown[] = ofFormula(parameter('composition')).map(
        ({ formula, id, energy, observed, structure }) => ({
          name: formula,
          entry_id: id,
          icsd_id: observed ? 1000 + id : null,
          delta_e: energy,
          unit_cell: structure.lattice,
          sites: structure.sites.map(
            ({ element, position }) => `${element} @ ${position.map((x) => Number(x.toPrecision(3))).join(' ')}`,
          ),
        }),
      );
      if (rows.length > 1)
        rows.unshift({
          name: parameter('composition'),
          entry_id: 99,
          icsd_id: 1,
          delta_e: -9,
          unit_cell: null,
          sites: null,
        });
      return [200, page(rows, 'offset', (href) => href)];
    }
    if (url.pathname === '/materials/summary/') {
      if (key !== MP_KEY) return [401, { message: 'Invalid authentication credentials' }];
      const rows = parameter('formula')
        ? ofFormula(parameter('formula'))
        : ROWS.filter(({ id }) => id === 149 && parameter('material_ids').split(',').includes('mp-aaaaaaft'));
      const data = rows
        .slice(Number(parameter('_skip')))
        .slice(0, PAGE)
        .map(({ id, energy, observed, structure }) => ({
          material_id: id === 149 ? 'mp-aaaaaaft' : `mp-${id}`,
          energy_above_hull: energy + 3.3,
          theoretical: !observed,
          structure: {
            lattice: { matrix: structure.lattice },
            sites: structure.sites.map(({ element, position }) => ({ species: [{ element, occu: 1 }], abc: position })),
          },
        }));
      return [200, { data, meta: { total_doc: rows.length } }];
    }
    if (url.pathname.endsWith('/v1/structures')) {
      const [, field, value] = /^(\w+)="?([^"]*)"?$/.exec(parameter('filter')) ?? [];
      if (!['id', '_oqmd_entry_id', 'chemical_formula_reduced'].includes(field))
        return [400, { errors: [{ detail: 'Bad filter' }] }];
      const rows = ROWS.filter((row) => value === (field.endsWith('id') ? String(row.id) : alphabetical(row))).map(
        ({ id, structure }) => ({
          id: String(id),
          type: 'structures',
          attributes: {
            _oqmd_entry_id: id,
            lattice_vectors: structure.lattice,
            species_at_sites: structure.sites.map(({ element }) => element),
            cartesian_site_positions: structure.sites.map(({ position }) => apply(position, structure.lattice)),
          },
        }),
      );
      return [200, page(rows, 'page_cursor', (href) => ({ href }))];
    }
    const link = (id: string, link_type: string, path: string) => ({
      id,
      type: 'links',
      attributes: { link_type, base_url: `${standIn.address}/${path}` },
    });
    if (url.pathname === '/providers/v1/links') return [200, { data: [link('cloud', 'external', 'index')] }];
    if (url.pathname === '/index/v1/links')
      return [
        200,
        { data: [link('index', 'root', 'index'), link('bulk', 'child', 'bulk'), link('layers', 'child', 'layers')] },
      ];
    return [404, { errors: [{ detail: 'Not found' }] }];
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url!, standIn.address);
    standIn.requests.push({ url, at: Date.now() });
    const surprise = standIn.surprises.shift();
    if (surprise) return surprise(response);
    const [status, body] = reply(url, request.headers['x-api-key']);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  standIn.address = `http://127.0.0.1:${(server.address() as any).port}`;
  standIn.env = {
    SOLIDO_OQMD_URL: standIn.address,
    SOLIDO_MP_URL: standIn.address,
    SOLIDO_COD_URL: `${standIn.address}/cod`,
    SOLIDO_OPTIMADE_PROVIDERS_URL: `${standIn.address}/providers`,
    MP_API_KEY: MP_KEY,
  };
  return standIn;
}
