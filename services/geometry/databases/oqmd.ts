import { z } from 'zod';
import { formatFormula } from '#lib/crystal/formula.ts';
import { Rejection } from '#lib/errors.ts';
import { fromOqmd } from '../formats/json-oqmd.ts';
import type { Database } from './database.ts';
import { linkedPages, shaped, urlOf } from './http.ts';
import { optimade } from './optimade.ts';

const FIELDS = 'name,entry_id,icsd_id,delta_e,unit_cell,sites';

const Row = z.object({ entry_id: z.number(), icsd_id: z.number().nullish(), delta_e: z.number().nullish() });

/** Its REST API has the energies and the link to experiment, but no filter by id, which its OPTIMADE side has. */
export function oqmd(address: string): Database {
  const byId = optimade('oqmd', 'OQMD', `${address}/optimade`, (id) => {
    if (!/^\d+$/.test(id)) throw new Rejection(`"${id}" is not an entry id of OQMD, which is a whole number.`);
    return `_oqmd_entry_id=${id}`;
  });
  return {
    source: 'oqmd',
    title: 'OQMD',
    address,
    fetch: (query, get) =>
      'id' in query
        ? byId.fetch(query, get)
        : linkedPages(
            urlOf(address, 'oqmdapi/formationenergy', {
              composition: formatFormula(query.composition),
              fields: FIELDS,
              limit: 100,
            }),
            get,
          ),
    entryOf(row) {
      const attributes = z.object({ attributes: z.object({ _oqmd_entry_id: z.number() }) }).safeParse(row)
        .data?.attributes;
      if (attributes) return { ...byId.entryOf(row), id: String(attributes._oqmd_entry_id) };
      const { entry_id, icsd_id, delta_e } = shaped(Row, row);
      return {
        id: String(entry_id),
        energy: delta_e ?? undefined,
        observed: Boolean(icsd_id),
        read: () => fromOqmd(row),
      };
    },
  };
}
