import { volumePerAtom } from '#lib/crystal/structure.ts';
import type { StudyRecord } from '#lib/tasks/report.ts';
import { type Block, paragraph, section, strong, table } from '../document/document.ts';
import type { Bibliography } from './bibliography.ts';
import { distinct, groupsOf, scopeOf } from './scope.ts';

/** The longest run of sentences with which every procedure begins. */
function sharedOpening(procedures: string[][]): string[] {
  const [first = []] = procedures;
  const end = first.findIndex((sentence, i) => procedures.some((procedure) => procedure[i] !== sentence));
  return end < 0 ? first : first.slice(0, end);
}

/** What all steps open with is said once, and steps that go on alike share a paragraph. */
export function methods(record: StudyRecord, { cite }: Bibliography): Block[] {
  const described = record.findings.filter(({ procedure }) => procedure.length > 0);
  const opening = sharedOpening(described.map(({ procedure }) => procedure));
  const parts = [
    { places: described, sentences: opening },
    ...groupsOf(described, ({ procedure }) => procedure).map((places) => ({
      places,
      sentences: places[0].procedure.slice(opening.length),
    })),
  ];
  const paragraphs = parts
    .filter(({ sentences }) => sentences.length > 0)
    .map(({ places, sentences }) => {
      const scope = scopeOf(record, places);
      return paragraph(...(scope ? [strong(`${scope}.`), ' '] : []), ...cite(sentences.join(' ')));
    });
  return section('Methods', paragraphs);
}

export function settings(record: StudyRecord, { cite }: Bibliography): Block[] {
  const choices = record.findings.flatMap(({ material, step, choices }) =>
    choices.map((choice) => ({ material, step, ...choice })),
  );
  const rows = groupsOf(choices, ({ setting }) => setting)
    .flatMap((ofSetting) => groupsOf(ofSetting, ({ value, reason }) => [value, reason]))
    .map((group) => ({ ...group[0], scope: scopeOf(record, group) }));
  const everywhere = rows.some(({ scope }) => scope) ? 'All' : '';
  const cells = rows.map(({ setting, value, reason, scope }) => [
    setting,
    cite(value),
    cite(reason),
    scope || everywhere,
  ]);
  return section('Settings', table(['Setting', 'Value', 'Why', 'Applies to'], cells));
}

export function structures({ materials }: StudyRecord, { cite }: Bibliography): Block[] {
  const paragraphs = materials.map(({ name, formula, phase, structure, provenance }) => {
    const identity = distinct([name, formula, phase ?? name]).slice(1);
    const start = `Its volume is ${volumePerAtom(structure).toFixed(3)} Å³ per atom.`;
    const label = identity.length > 0 ? `${name} (${identity.join(', ')}).` : `${name}.`;
    return paragraph(strong(label), ' ', ...cite([...provenance, start].join(' ')));
  });
  return section(materials.length > 1 ? 'Structures' : 'Structure', paragraphs);
}

export function understanding({ understood }: StudyRecord): Block[] {
  const rows = understood.map(({ phrase, meaning }) => [phrase && `“${phrase}”`, meaning]);
  return section('How the request was read', table(['Words', 'Meaning'], rows));
}
