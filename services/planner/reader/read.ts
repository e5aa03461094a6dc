import { isDeepStrictEqual } from 'node:util';
import { Rejection } from '#lib/errors.ts';
import type { CatalogueEntry } from '#lib/study/material.ts';
import type { MaterialRequest, Study, Understanding } from '#lib/study/study.ts';
import { narrow, offers, refuseStrays, refuseUnknown } from './account.ts';
import { joinAlternatives, settleComparisons, settleFunctionals } from './alternatives.ts';
import { asksOf, type Setting } from './asks.ts';
import { assemble } from './assemble.ts';
import {
  refuseBareAfterBuilt,
  refusePlainBesideBuilt,
  restoreFallback,
  restoreMaterials,
  settleObjects,
  settleRelaxed,
} from './building.ts';
import { refuseCharacterAsPhase } from './character.ts';
import { findClauses, refuseLonePhases } from './clauses.ts';
import { bindFiles } from './files.ts';
import { bindLattices, findMaterials } from './materials.ts';
import { bindNamed, bindSources, labelOf } from './origins.ts';
import { buildLexicon, scan } from './scan.ts';
import { type Parse, reachOf } from './scope.ts';
import { restoreEllipsis, settleNegations, settlePredicates, settlePreRelaxation, settleSymbols } from './senses.ts';
import { type PlannedStep, planSteps } from './steps.ts';
import { Substances } from './substances.ts';
import { is, senseOf, sensesOf, type Term } from './terms.ts';
import { bindAmounts, recipesAskedFor } from './values.ts';
import type { RecipeEntry } from './vocabulary.ts';

export const LONGEST_REQUEST = 2000;
const MOST_PHRASES = 100;
const MOST_VARIANTS = 24;
const EXAMPLE = '"What is the bulk modulus of silicon?"';

export interface ReadingContext {
  /** The base names of the attached files. */
  attachments: string[];
  catalogue: CatalogueEntry[];
  recipes: RecipeEntry[];
}

function parseRequest(request: string, { attachments, catalogue, recipes }: ReadingContext): Parse {
  const substances = new Substances(catalogue);
  const lexicon = buildLexicon(recipes, substances);
  const terms = scan(request, attachments, { lexicon, substances, recipes });
  if (
    terms.filter((term) => is(term, 'substance', 'material', 'property', 'setting', 'amount')).length > MOST_PHRASES
  ) {
    throw new Rejection(`The request names over ${MOST_PHRASES} materials, properties and settings. Write it as YAML.`);
  }
  settleSymbols(terms);
  settlePredicates(terms);
  settleNegations(terms, lexicon);
  refuseUnknown(terms, lexicon, recipes);
  settleObjects(terms);
  restoreMaterials(terms, attachments.length > 0);
  settleRelaxed(terms, recipesAskedFor(terms, recipes), lexicon);
  if (recipesAskedFor(terms, recipes).length === 0) restoreFallback(terms, recipes);
  bindAmounts(terms, recipesAskedFor(terms, recipes));
  const asked = recipesAskedFor(terms, recipes);
  narrow(terms, asked, recipes);
  if (asked.length === 0)
    throw new Rejection(`The request names nothing to compute. ${offers(recipes)} Which do you want?`);
  settlePreRelaxation(terms);
  settleComparisons(terms);
  settleFunctionals(terms);
  restoreEllipsis(terms);
  joinAlternatives(terms);
  refuseStrays(terms, asked);
  const mentions = findMaterials(terms, substances);
  bindNamed(terms, mentions);
  const unmentioned = bindFiles(terms, mentions, attachments);
  bindSources(terms, mentions);
  if (mentions.size + unmentioned.length === 0) {
    throw new Rejection('The request names no material. Give a formula or name, or attach a structure file.');
  }
  refuseCharacterAsPhase(terms, mentions, catalogue);
  refusePlainBesideBuilt(terms);
  refuseBareAfterBuilt(terms, mentions);
  bindLattices(terms, mentions, unmentioned, asked);
  const clauses = findClauses(terms, mentions, unmentioned);
  refuseLonePhases(clauses);
  if (clauses.length === 0) clauses.push({ heads: [], properties: [], materials: unmentioned });
  return { terms, mentions, clauses };
}

/** Every way to choose one alternative of each setting. */
function variantsOf(parse: Parse, terms: Term[]): Setting[][] {
  let variants: Setting[][] = [[]];
  for (const term of terms) {
    const reach = reachOf(parse, term);
    const senses = sensesOf(term, 'setting');
    const alternatives = (senses[0]?.choices ?? []).map((_, at) => ({
      term,
      reach,
      senses: senses.map((sense) => ({ ...sense, values: sense.choices[at] ?? {} })),
    }));
    variants = variants.flatMap((variant) => alternatives.map((setting) => [...variant, setting]));
    if (variants.length > MOST_VARIANTS) {
      throw new Rejection(`The request has over ${MOST_VARIANTS} combinations of settings. Split it into several.`);
    }
  }
  return variants;
}

function planMaterials(parse: Parse): Map<MaterialRequest, PlannedStep[]> {
  const settings = parse.terms.filter((term) => is(term, 'setting') && senseOf(term, 'setting')?.target !== 'lattice');
  const variants = variantsOf(parse, settings);
  const honoured = new Set<Term>();
  const plans = new Map<MaterialRequest, PlannedStep[]>();
  for (const material of new Set(parse.clauses.flatMap(({ materials }) => materials))) {
    const steps = variants.flatMap((variant) => planSteps(parse, material, asksOf(parse, material, variant), honoured));
    if (steps.length === 0) throw new Rejection(`What is to be computed for ${labelOf(material)}?`);
    const twin = [...plans.keys()].find((other) => isDeepStrictEqual(other, material)) ?? material;
    plans.set(twin, [...(plans.get(twin) ?? []), ...steps]);
  }
  const ignored = settings.find((term) => !honoured.has(term));
  if (ignored) {
    throw new Rejection(
      `"${ignored.text}" does not go with the rest of the request. Say which step it is for, or leave it out.`,
    );
  }
  return plans;
}

function explain(request: string, { terms, mentions }: Parse, catalogue: CatalogueEntry[]): Understanding[] {
  const describe = ({ formula, phase, file, source: database, id, molecule, smiles }: MaterialRequest) => {
    if (molecule ?? smiles) return `one molecule of ${molecule ?? smiles}, in a box`;
    const entries = phase || file || database || id ? [] : catalogue.filter((entry) => entry.formula === formula);
    const usual = entries.length > 1 ? entries.find(({ isDefault }) => isDefault) : undefined;
    const isHeld = catalogue.some((entry) => entry.formula === formula && entry.phase === (phase ?? entry.phase));
    const source = file
      ? `from the file ${file}`
      : id
        ? `database entry ${id}`
        : database
          ? `from ${database}`
          : isHeld
            ? 'from the library'
            : 'from a prototype or a database';
    return [formula, phase && `(${phase})`, usual && `(${usual.phase}, its usual phase)`, source]
      .filter(Boolean)
      .join(' ');
  };
  const all = terms.flatMap((term, at) => {
    const { property } = senseOf(term, 'property') ?? {};
    const meaning =
      (mentions.has(term) ? [...new Set(mentions.get(term)?.map(describe))].join(' and ') : undefined) ??
      (property?.isFallback ? undefined : property?.name) ??
      senseOf(term, 'setting')?.meaning;
    const prefix = terms[at - 1];
    const hasPhase = prefix && mentions.has(term) && is(prefix, 'phase');
    return meaning ? [{ phrase: hasPhase ? request.slice(prefix.start, term.end) : term.text, meaning }] : [];
  });
  return [...new Map(all.map((one) => [`${one.phrase}\n${one.meaning}`.toLowerCase(), one])).values()];
}

/** Reads a request in plain words. Every word is accounted for, or the request is refused with a Rejection. */
export function readRequest(request: string, context: ReadingContext): { study: Study; understood: Understanding[] } {
  if (request.trim() === '') throw new Rejection(`The request is empty. Ask something like ${EXAMPLE}`);
  if (request.length > LONGEST_REQUEST) {
    throw new Rejection(
      `The request has ${request.length} characters, and the limit is ${LONGEST_REQUEST}. Shorten it, or write the study as YAML.`,
    );
  }
  const parse = parseRequest(request, context);
  return { study: assemble(request, planMaterials(parse)), understood: explain(request, parse, context.catalogue) };
}
