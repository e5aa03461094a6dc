import { Rejection } from '#lib/errors.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import type { Attachment } from '#lib/tasks/geometry.ts';
import { cif } from './cif.ts';
import type { FileStructure, Format, ReadingContext } from './file-structure.ts';
import { json } from './json.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { poscar } from './poscar.ts';
import { precisionOfThirds } from './precision.ts';
import { pwInput } from './pw-input.ts';
import { pwOutput } from './pw-output.ts';
import { xyz } from './xyz.ts';

/** The first that recognises a file reads it. Some CIFs quote a pw.x file, and some outputs echo their input. */
const FORMATS: Format[] = [json, cif, pwOutput, pwInput, xyz, poscar];
const anyFormat = () => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(FORMATS.map((each) => each.name));

function textOf(name: string, content: Uint8Array): string {
  if (content.length > MAX_FILE_BYTES) {
    throw new Rejection(
      `${name} is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB. Attach a file with the structure alone.`,
    );
  }
  const text = new TextDecoder().decode(content).replace(/\r\n?/g, '\n');
  if (text.includes('\0')) throw new Rejection(`${name} is not UTF-8 text. Unpack it, or save it as UTF-8.`);
  if (!text.trim()) throw new Rejection(`${name} is empty. Attach ${anyFormat()}.`);
  return text;
}

export async function readStructure(
  name: string,
  content: Uint8Array,
  context: ReadingContext,
): Promise<FileStructure> {
  const text = textOf(name, content);
  const format = FORMATS.find((each) => each.recognises(text));
  if (!format) {
    throw new Rejection(`${name} is not laid out as ${anyFormat()}. Convert it, or copy it again if it is truncated.`);
  }
  try {
    const file = await format.read(text, context);
    if (file.sites.length === 0) throw new Rejection('Every one of its sites is empty. Export it again.');
    const positions = file.sites.map((site) => site.position);
    return { precision: precisionOfThirds(file.lattice, positions), ...file };
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new Rejection(`${name} cannot be read as ${format.name}. ${error.message}`);
  }
}

export async function readStructureFile(
  { name, ref }: Attachment,
  files: FileStore,
  context: ReadingContext,
): Promise<FileStructure> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of files.stream(ref)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_FILE_BYTES) break;
  }
  return readStructure(name, Buffer.concat(chunks), context);
}
