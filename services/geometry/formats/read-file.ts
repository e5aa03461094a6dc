import { Rejection } from '#lib/errors.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import type { Attachment } from '#lib/tasks/geometry.ts';
import { cif } from './cif.ts';
import type { FileStructure, Format, ReadingContext } from './file-structure.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { poscar } from './poscar.ts';

/** The first that recognises a file reads it. */
const FORMATS: Format[] = [cif, poscar];

async function textOf({ name, ref }: Attachment, files: FileStore): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of files.stream(ref)) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) {
      throw new Rejection(
        `${name} is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB. Attach a file with the structure alone.`,
      );
    }
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks)).replace(/\r\n?/g, '\n');
  if (text.includes('\0')) throw new Rejection(`${name} is not UTF-8 text. Unpack it, or save it as UTF-8.`);
  if (!text.trim()) throw new Rejection(`${name} is empty. Attach a CIF or POSCAR file.`);
  return text;
}

export async function readStructureFile(
  attachment: Attachment,
  files: FileStore,
  context: ReadingContext,
): Promise<FileStructure> {
  const text = await textOf(attachment, files);
  const format = FORMATS.find((each) => each.recognises(text));
  if (!format) {
    throw new Rejection(
      `${attachment.name} is not laid out as ${FORMATS.map((each) => each.name).join(' or ')}, and other formats are not supported yet. Convert it, or copy it again if it is truncated.`,
    );
  }
  try {
    return await format.read(text, context);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new Rejection(`${attachment.name} cannot be read as ${format.name}. ${error.message}`);
  }
}
