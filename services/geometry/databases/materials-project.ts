import { z } from 'zod';
import { formatFormula } from '#lib/crystal/formula.ts';
import { Rejection } from '#lib/errors.ts';
import { fromPymatgen } from '../formats/json-pymatgen.ts';
import { type Database, Unavailable } from './database.ts';
import { allPages, shaped, urlOf } from './http.ts';

const FIELDS = 'material_id,structure,energy_above_hull,theoretical';
const PAGE = 200;

const Page = z.object({ data: z.array(z.unknown()), meta: z.object({ total_doc: z.number() }) });
const Row = z.object({
  material_id: z.string(),
  structure: z.unknown(),
  energy_above_hull: z.number().nullish(),
  theoretical: z.boolean().nullish(),
});

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** mp-149, mp-ft and mp-aaaaaaft are one material: the letters are digits in base 26. */
export function numberOf(id: string): number | undefined {
  const [, digits, letters] = /^(?:mp-)?(?:(\d+)|([a-z]+))$/.exec(id.toLowerCase()) ?? [];
  if (digits) return Number(digits);
  return letters ? [...letters].reduce((value, letter) => 26 * value + LETTERS.indexOf(letter), 0) : undefined;
}

const lettersOf = (value: number): string =>
  Array.from({ length: 8 }, (_, place) => LETTERS[Math.floor(value / 26 ** (7 - place)) % 26]).join('');

export function materialsProject(address: string, key: string | undefined): Database {
  return {
    source: 'mp',
    title: 'the Materials Project',
    address,
    async fetch(query, get) {
      if (!key) throw new Unavailable('it needs a key in MP_API_KEY');
      const filter: Record<string, string> =
        'id' in query
          ? { material_ids: spellings(query.id) }
          : // GNoME's entries are not licensed for commercial use.
            { formula: formatFormula(query.composition), deprecated: 'false', batch_id_not_eq: 'gnome_r2scan_statics' };
      const pageAt = (skip: number) =>
        urlOf(address, 'materials/summary/', { ...filter, _fields: FIELDS, _limit: PAGE, _skip: skip });
      let seen = 0;
      return allPages(pageAt(0), async (url) => {
        const { data, meta } = shaped(Page, await get(url, { 'x-api-key': key }));
        seen += data.length;
        return { rows: data, next: seen < meta.total_doc ? pageAt(seen) : undefined };
      });
    },
    entryOf(row) {
      const { material_id, structure, energy_above_hull, theoretical } = shaped(Row, row);
      const number = numberOf(material_id);
      return {
        id: number === undefined ? material_id : `mp-${number}`,
        energy: energy_above_hull ?? undefined,
        observed: theoretical === false,
        read: () => fromPymatgen(structure),
      };
    },
  };
}

/** The server knows an id only in the form that its release of the database uses, so both are sent. */
function spellings(id: string): string {
  const number = numberOf(id);
  if (number === undefined)
    throw new Rejection(`"${id}" is not an id of the Materials Project, which looks like mp-149.`);
  return `mp-${number},mp-${lettersOf(number)}`;
}
