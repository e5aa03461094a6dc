import type { StudyRecord } from '#lib/tasks/report.ts';

/** One step of one material. */
export interface Place {
  material: string;
  step: string;
}

export const distinct = <T>(items: T[]): T[] => [...new Set(items)];

/** "a, b and c". Intl.ListFormat would take longer to start than the whole report takes. */
export const listed = (items: string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Groups in order of first appearance, each of which has a first item. */
export const groupsOf = <T>(items: T[], key: (item: T) => unknown): [T, ...T[]][] =>
  [...Map.groupBy(items, (item) => JSON.stringify(key(item))).values()] as [T, ...T[]][];

/** A step's title, with its id where two steps have the same one. */
export function stepTitle({ findings }: StudyRecord, step: string): string {
  const title = findings.find((each) => each.step === step)?.title;
  if (title === undefined) return step;
  return findings.some((each) => each.title === title && each.step !== step) ? `${title} (${step})` : title;
}

/** Names some of a study's steps in as few words as tell them from the rest: none at all, when there is no rest. */
export function scopeOf(record: StudyRecord, places: Place[]): string {
  const stepsOf = (among: Place[], material: string) =>
    distinct(among.filter((place) => place.material === material).map((place) => place.step));
  const named = distinct(places.map((place) => place.material));
  const whole = named.every((name) => stepsOf(record.findings, name).length === stepsOf(places, name).length);
  const parts = named.map((material) => ({
    material,
    steps: whole
      ? ''
      : stepsOf(places, material)
          .map((step) => stepTitle(record, step))
          .join(', '),
  }));
  return groupsOf(parts, (part) => part.steps)
    .map((group) => {
      const materials = group.map((part) => part.material);
      const everyMaterial = record.findings.every(({ material }) => materials.includes(material));
      return [everyMaterial ? '' : listed(materials), group[0].steps].filter(Boolean).join(': ');
    })
    .join('; ');
}

/** A step in full: "Si: Equation of state". */
export const placeName = (record: StudyRecord, { material, step }: Place): string =>
  `${material}: ${stepTitle(record, step)}`;
