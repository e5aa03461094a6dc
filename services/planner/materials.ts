import { Rejection } from '#lib/errors.ts';
import { asName, unusedName } from '#lib/study/names.ts';
import type { MaterialRequest } from '#lib/study/study.ts';
import { buildMolecule } from '#lib/tasks/building.ts';
import { type Caller, call } from '#lib/tasks/call.ts';
import { findMaterial, readMaterial } from '#lib/tasks/geometry.ts';
import type { NamedMaterial, Question } from '#lib/tasks/planner.ts';
import type { Folder } from '#lib/tasks/report.ts';

/** The study folder's own entries, which no material's folder may replace. */
const RESERVED = ['attached', 'result.json', 'study.yaml', 'report.md', 'report.html'];

async function resolve(request: MaterialRequest, attachments: Question['attachments'], caller: Caller) {
  const { name: _, file, molecule, smiles, ...crystal } = request;
  const keys = Object.entries(request).flatMap(([key, value]) => (value === undefined || key === 'name' ? [] : key));
  const [one, other] =
    (molecule ?? smiles) !== undefined
      ? keys
      : file !== undefined
        ? keys.filter((key) => ['file', 'source', 'id'].includes(key))
        : [];
  if (other) throw new Rejection(`A material cannot have both "${one}" and "${other}". Which do you mean?`);

  const text = molecule ?? smiles;
  if (text !== undefined) return call(caller, buildMolecule, { text, smiles: smiles !== undefined });
  if (file === undefined) return call(caller, findMaterial, crystal);
  const attachment = attachments[file];
  if (!attachment) throw new Rejection(`The file "${file}" was not attached. Attach it with --attach.`);
  return call(caller, readMaterial, { ...crystal, attachment });
}

/** Finds each material, names it, and rewrites its request so that it means the same from inside the study folder. */
export async function resolveMaterials(
  requests: MaterialRequest[],
  attachments: Question['attachments'],
  caller: Caller,
) {
  const unused = Object.entries(attachments).find(([name]) => !requests.some(({ file }) => file === name));
  if (unused)
    throw new Rejection(
      `${unused[1].name} is attached, but the study does not use it. Name it as a material's "file".`,
    );

  const resolved = await Promise.all(
    requests.map(async (request) => ({ request, found: await resolve(request, attachments, caller) })),
  );
  const materials: NamedMaterial[] = [];
  const pinned: MaterialRequest[] = [];
  const folder: Folder = {};
  for (const { request, found } of resolved) {
    const taken = [...RESERVED, ...materials.map(({ name }) => name)];
    if (request.name && unusedName(request.name, taken) !== request.name) {
      throw new Rejection(`The material name "${request.name}" is already in use. Choose another.`);
    }
    const attachment = request.file === undefined ? undefined : attachments[request.file];
    const hasTwin = resolved.some((other) => other.request !== request && other.found.formula === found.formula);
    const mark = attachment?.name.replace(/\.\w+$/, '') ?? found.phase;
    const marked = mark?.includes(found.formula) ? mark : `${found.formula}-${mark}`;
    const name =
      request.name ??
      unusedName(asName(hasTwin && mark ? marked : found.formula), [
        ...taken,
        ...requests.flatMap((other) => other.name ?? []),
      ]);
    materials.push({ ...found, name, latticeGiven: request.lattice !== undefined });

    if (attachment) {
      const file = `attached/${name}/${attachment.name.replaceAll('/', '-')}`;
      folder[file] = attachment.ref;
      pinned.push({ name, ...request, file });
    } else if (request.formula === undefined) pinned.push({ name, ...request });
    else
      pinned.push({ name, ...request, formula: found.formula, phase: found.phase ?? request.phase, ...found.origin });
  }
  return { materials, pinned, folder };
}
