import { compositionOf, reduced, sameComposition } from '#lib/crystal/formula.ts';
import { bare } from '#lib/crystal/moments.ts';
import { standardise } from '#lib/crystal/symmetry.ts';
import { Failure, Rejection } from '#lib/errors.ts';
import type { ResolvedMaterial } from '#lib/study/material.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { substanceNamed } from '../library/lookup.ts';
import { materialFromFile } from '../read.ts';
import { pin, replyTo } from './cache.ts';
import { type Database, type Query, type Searcher, Unavailable } from './database.ts';
import { materialsProject } from './materials-project.ts';
import { listedProvider, optimade } from './optimade.ts';
import { oqmd } from './oqmd.ts';
import { type Candidate, choosePolymorph, isInPhase } from './polymorph.ts';

type Request = Pick<MaterialRequest, 'formula' | 'phase' | 'lattice' | 'source' | 'id'>;

function databaseNamed(source: string, env: NodeJS.ProcessEnv): Database {
  const name = source.toLowerCase().replace(/[\s_-]/g, '');
  if (name === 'oqmd') return oqmd(env.SOLIDO_OQMD_URL || 'https://oqmd.org');
  if (name === 'mp' || name === 'materialsproject')
    return materialsProject(env.SOLIDO_MP_URL || 'https://api.materialsproject.org', env.MP_API_KEY);
  if (name === 'cod')
    return optimade('cod', 'COD', env.SOLIDO_COD_URL || 'https://www.crystallography.net/cod/optimade');
  const url = /^https?:/i.test(source) && URL.parse(source);
  return url
    ? optimade(source, url.host, source)
    : listedProvider(source, env.SOLIDO_OPTIMADE_PROVIDERS_URL || 'https://providers.optimade.org');
}

/** Asks the named database, or else each of the usual ones in turn, and says which had nothing and why. */
export async function searchDatabases(request: Request, searcher: Searcher): Promise<ResolvedMaterial> {
  const [, prefix, unprefixed] = /^(mp|oqmd|cod)[-: ]\s*(.+)$/i.exec(request.id ?? '') ?? [];
  const source = request.source ?? prefix;
  const id =
    prefix?.toLowerCase() === 'mp' || prefix?.toLowerCase() !== source?.toLowerCase()
      ? request.id
      : (unprefixed ?? request.id);
  if (id !== undefined && source === undefined)
    throw new Rejection(`Which database is the id "${id}" from? Name it as the source.`);

  const misses: string[] = [];
  let unreachable = false;
  for (const database of (source ? [source] : ['oqmd', 'mp', 'cod']).map((name) => databaseNamed(name, searcher.env))) {
    const title = database.title.replace(/^the /, 'The ');
    try {
      const found = await searchOne(database, { ...request, id }, searcher);
      if (typeof found !== 'string') return { ...found, provenance: [...misses, ...found.provenance] };
      misses.push(`${title} ${found}.`);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      misses.push(`${title} was not searched: ${error.message}.`);
      unreachable = !searcher.offline;
    }
  }
  const report = searcher.offline && !source ? 'No database was searched, as SOLIDO_OFFLINE is set.' : misses.join(' ');
  const advice =
    'Attach its structure as a file, or name a prototype that has its proportions, such as rocksalt for AB.';
  throw source && unreachable ? new Failure(`${report} ${advice}`) : new Rejection(`${report} ${advice}`);
}

/** The material, or what the database has instead. */
async function searchOne(
  database: Database,
  { formula, phase, lattice, id }: Request,
  searcher: Searcher,
): Promise<ResolvedMaterial | string> {
  const substance = formula === undefined ? undefined : substanceNamed(formula);
  const query: Query | undefined =
    id === undefined ? substance && { composition: reduced(substance.composition) } : { id };
  if (!query)
    throw new Rejection(`A "formula" or an "id" is needed to search ${database.title}. Which material is meant?`);
  const { rows, retrieved } = await replyTo(database, query, searcher);
  if (rows.length === 0) return `has no entry ${id ?? `for ${formula}`}`;

  const nameOf = (entryId: string) => `entry ${entryId} of ${database.title} (retrieved ${retrieved.slice(0, 10)})`;
  const faults: string[] = [];
  const usable = rows.flatMap((row): Candidate[] => {
    const entry = database.entryOf(row);
    try {
      const material = materialFromFile(entry.read(), nameOf(entry.id), {});
      return [{ entry, row, material, cells: standardise(bare(material.structure)) }];
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      faults.push(error.message);
      return [];
    }
  });
  // Databases of layers and molecules answer to a formula too, but a formula alone means a bulk crystal.
  const ofFormula = usable.filter(
    ({ material }) =>
      (id !== undefined || !material.hasVacuum) &&
      (!substance || sameComposition(compositionOf(material.structure), substance.composition)),
  );
  const matching = ofFormula.filter((candidate) =>
    isInPhase(candidate, substance ?? substanceNamed(candidate.material.formula), phase),
  );
  if (usable.length === 0) return `has no usable entry ${id ?? `for ${formula}`} (${faults[0]})`;
  if (matching.length === 0) {
    const held = new Set(
      (ofFormula.length > 0 ? ofFormula : usable).map(
        ({ material }) => `${material.formula} in ${material.phase ?? material.symmetry.symbol}`,
      ),
    );
    return `has ${[...held].slice(0, 8).join(', ')}${id ? ` as ${id}` : ''}, but no ${[phase, formula].filter(Boolean).join(' ')}`;
  }

  const { chosen, sentences } = choosePolymorph(matching, database.title);
  const { entry, row } = chosen;
  await pin(database, entry.id, { retrieved, rows: [row] }, searcher);
  const material = lattice ? materialFromFile(entry.read(), nameOf(entry.id), { lattice }) : chosen.material;
  const passedOver =
    faults.length > 0
      ? [`${faults.length} of the entries held no whole, ordered structure, and were passed over.`]
      : [];
  const [origin = '', ...treatment] = material.provenance;
  return {
    ...material,
    givenCell: undefined,
    origin: { source: database.source, id: entry.id },
    provenance: [origin, ...(id === undefined ? [...sentences, ...passedOver] : []), ...treatment],
  };
}
