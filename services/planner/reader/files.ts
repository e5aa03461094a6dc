import { Rejection } from '#lib/errors.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import type { Mentions } from './materials.ts';
import { between, FILLER, is, quoted, senseOf, type Term } from './terms.ts';

/** Whether the file is named after the material: Cu.cif, Fe-bcc.cif, mp-149_Si.vasp. */
function namedAfter(file: string, words: (string | undefined)[]): boolean {
  const parts = file.toLowerCase().split(/[^\p{L}\p{N}]+/u);
  return words.some((word) => word !== undefined && parts.includes(word.toLowerCase()));
}

function distinct(mentions: Mentions): MaterialRequest[] {
  return [...new Set([...mentions.values()].flat())];
}

/** The mention that is part of one phrase with this reference to a file: "the attached MgO", "MgO (mgo.cif)". */
function describedBy(terms: Term[], mentions: Mentions, file: Term): Term | undefined {
  const breaks = (term: Term) => is(term, 'and', 'comma', 'versus', 'stop', 'next', 'property', 'file');
  return [...mentions.keys()].find((term) => !is(term, 'file') && !between(terms, term, file).some(breaks));
}

function matchByName(mentions: Mentions, files: string[]): void {
  const open = distinct(mentions).filter(({ file }) => !file);
  const said = (material: MaterialRequest) => [...mentions].find(([, all]) => all.includes(material))?.[0].text;
  for (const material of open) {
    const named = files.filter((file) => namedAfter(file, [material.formula, said(material)]));
    const phased = named.filter((file) => namedAfter(file, [material.phase]));
    const hasSibling = open.some((other) => other !== material && other.formula === material.formula);
    const [file, ...more] = phased.length > 0 || hasSibling ? phased : named;
    material.file = file;
    if (more.length > 0 && material.phase) {
      throw new Rejection(`Which of ${quoted([file ?? '', ...more], 'or')} is ${material.phase} ${material.formula}?`);
    }
    // "TiO2" with TiO2-rutile.cif and TiO2-anatase.cif is both.
    for (const all of mentions.values()) {
      if (all.includes(material)) all.push(...more.map((other) => ({ ...material, file: other })));
    }
  }
}

/** Gives every attachment to a material, and returns those materials that no word points at. */
export function bindFiles(terms: Term[], mentions: Mentions, attachments: string[]): MaterialRequest[] {
  const unused = () => attachments.filter((name) => !distinct(mentions).some(({ file }) => file === name));
  const references = terms.filter((term) => senseOf(term, 'file'));
  const vague: Term[] = [];
  const described: MaterialRequest[] = [];
  for (const term of references) {
    const { name } = senseOf(term, 'file') ?? {};
    if (name === undefined ? attachments.length === 0 : !attachments.includes(name)) {
      throw new Rejection(
        `The request mentions "${term.text}", but no such file is attached. Attach it with --attach.`,
      );
    }
    const owner = describedBy(terms, mentions, term);
    const materials = (owner && mentions.get(owner)) ?? [];
    const [material] = materials;
    if (material && name !== undefined && (materials.length > 1 || (material.file ?? name) !== name)) {
      throw new Rejection(`Which material is in "${name}"? Put each file in brackets after its material.`);
    }
    if (material) {
      material.file ??= name;
      described.push(...materials);
      term.senses = [FILLER];
    } else if (name === undefined) vague.push(term);
    else {
      const namesakes = distinct(mentions).filter(({ file, formula }) => !file && namedAfter(name, [formula]));
      const isListed = (other: Term) => !between(terms, other, term).some((gap) => is(gap, 'stop', 'property'));
      const isApart = ![...mentions.keys()].some(isListed);
      const owned = distinct(mentions).find(({ file }) => file === name) ?? (isApart ? namesakes[0] : undefined);
      mentions.set(term, [Object.assign(owned ?? {}, { file: name })]);
    }
  }

  // "Si and the attached structure" names two materials; "Si. The structure is attached." names one.
  const isOwnItem = (term: Term) =>
    [...mentions.keys()].some((other) => {
      const gap = between(terms, other, term);
      return gap.some((link) => is(link, 'and', 'versus')) && !gap.some((link) => is(link, 'stop'));
    });
  if (!vague.some(isOwnItem)) {
    matchByName(mentions, unused());
    const open = distinct(mentions).filter(({ file }) => !file);
    const candidates = described.length > 0 ? open.filter((material) => described.includes(material)) : open;
    const [material, ...others] = candidates;
    const left = unused();
    if (material && others.length === 0 && left.length === 1) material.file = left[0];
    else if (material && left.length > 0) {
      throw new Rejection(
        `Which material is in ${quoted(left)}? Put each file's name in brackets after its material, as in "MgO (${left[0]})".`,
      );
    }
  }
  const rest = unused().map((file) => ({ file }));
  for (const term of vague) {
    if (rest.length > 0) mentions.set(term, rest);
    else term.senses = [FILLER];
  }
  if (vague.length > 0 || rest.length === 0) return [];
  if (mentions.size === 0) return rest;
  throw new Rejection(`The request does not say what to do with ${quoted(unused())}. Mention it, or do not attach it.`);
}
