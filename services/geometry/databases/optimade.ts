import { z } from 'zod';
import { type Composition, formatFormula } from '#lib/crystal/formula.ts';
import { Rejection } from '#lib/errors.ts';
import { suggestion } from '#lib/study/validate.ts';
import { fromOptimade } from '../formats/json-optimade.ts';
import { type Database, type Get, Unavailable } from './database.ts';
import { linkedPages, shaped, urlOf } from './http.ts';

/** A server need send only what is asked for. */
const FIELDS =
  'lattice_vectors,dimension_types,cartesian_site_positions,species_at_sites,species,chemical_formula_reduced,structure_features';

const Row = z.object({ id: z.union([z.string(), z.number()]) });

const alphabetical = (composition: Composition) =>
  formatFormula(Object.fromEntries(Object.entries(composition).sort(([a], [b]) => (a < b ? -1 : 1))));

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

const versioned = (address: string) => (/\/v\d[\d.]*\/?$/.test(address) ? address : `${address.replace(/\/$/, '')}/v1`);

/** https://www.optimade.org/specification. It has no standard energy, so entries cannot be ranked by one. */
export function optimade(
  source: string,
  title: string,
  address: string,
  idFilter = (id: string) => `id=${quoted(id)}`,
): Database {
  return {
    source,
    title,
    address,
    fetch(query, get) {
      const filter =
        'id' in query ? idFilter(query.id) : `chemical_formula_reduced=${quoted(alphabetical(query.composition))}`;
      const response_fields = source === 'oqmd' ? `${FIELDS},_oqmd_entry_id` : FIELDS;
      return linkedPages(urlOf(versioned(address), 'structures', { filter, response_fields }), get);
    },
    entryOf: (row) => ({ id: String(shaped(Row, row).id), read: () => fromOptimade(row) }),
  };
}

const Links = z.array(
  z.object({
    id: z.string(),
    attributes: z.object({
      base_url: z.union([z.string(), z.object({ href: z.string() }).transform(({ href }) => href)]).nullish(),
      link_type: z.string().nullish(),
    }),
  }),
);

/** A provider of the consortium's list, as "nmd", or one of its several databases, as "mcloud/mc3d". */
export function listedProvider(source: string, listAddress: string): Database {
  const linksAt = async (address: string, get: Get) =>
    shaped(Links, await linkedPages(urlOf(versioned(address), 'links'), get)).filter(
      ({ attributes }) => attributes.base_url,
    );
  const [providerId = '', databaseId] = source.toLowerCase().split('/');

  async function addressOf(get: Get): Promise<string> {
    const providers = await linksAt(listAddress, get);
    const index = providers.find(({ id }) => id === providerId)?.attributes.base_url;
    if (!index)
      throw new Rejection(
        `"${providerId}" is not an OPTIMADE provider. ${suggestion(
          providerId,
          providers.map(({ id }) => id),
        )}`,
      );
    const databases = (await linksAt(index, get)).filter(({ attributes }) => attributes.link_type === 'child');
    const [database, another] = databases.filter(
      ({ id }) => databaseId === undefined || id.toLowerCase() === databaseId,
    );
    if (databases.length === 0) throw new Unavailable('it lists no database');
    if (database?.attributes.base_url && !another) return database.attributes.base_url;
    throw new Rejection(
      `Which database of ${providerId} do you mean? It has ${databases.map(({ id }) => `${providerId}/${id}`).join(', ')}.`,
    );
  }

  return {
    ...optimade(source, source, `${listAddress}#${source}`),
    fetch: async (query, get) => optimade(source, source, await addressOf(get)).fetch(query, get),
  };
}
