import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { Rejection } from '#lib/errors.ts';
import type { FileStore } from '#lib/store/file-store.ts';
import type { Protocol } from '#lib/study/method.ts';
import type { Attachment } from '#lib/tasks/geometry.ts';
import type { Question } from '#lib/tasks/planner.ts';

export interface Asking {
  attach?: string[];
  protocol?: Protocol;
}

const LARGEST_ATTACHMENT_BYTES = 64 * 2 ** 20;
const STRUCTURE_FILE = /[^./]\.((ext)?xyz|pw[io]|in|out|json)$|\.(m?cif|vasp|poscar)$|(^|\/)(POSCAR|CONTCAR)[\w.-]*$/i;

/** Synchronous, which is several times quicker over many small files. */
export function readUserFile(path: string, largestBytes = LARGEST_ATTACHMENT_BYTES): Buffer {
  if (!existsSync(path)) throw new Rejection(`There is no file ${path}. Check its name and folder.`);
  const about = statSync(path);
  if (!about.isFile()) throw new Rejection(`${path} is not a file. Name the file itself.`);
  if (about.size > largestBytes)
    throw new Rejection(`${path} has ${about.size} bytes, and the limit is ${largestBytes}.`);
  try {
    return readFileSync(path);
  } catch (error) {
    throw new Rejection(`${path} cannot be read (${(error as NodeJS.ErrnoException).code}). Check its permissions.`);
  }
}

export async function attach(path: string, files: FileStore): Promise<Attachment> {
  return { name: basename(path), ref: await files.put(readUserFile(path)) };
}

/** Reads what was typed, and puts every file that it refers to in the store. */
export async function readQuestion(
  request: string,
  { attach: attached = [], protocol }: Asking,
  files: FileStore,
): Promise<Question> {
  const isStudyFile =
    /\.(ya?ml|json)$/i.test(request) && (existsSync(request) || !/\s/.test(request) || /^[./~]/.test(request));
  const { asked, paths } = isStudyFile ? await fromStudyFile(request, attached) : fromWords(request, attached);
  const attachments = await Promise.all(
    [...paths].map(async ([name, path]) => [name, await attach(path, files)] as const),
  );
  return { asked, protocol, attachments: Object.fromEntries(attachments) };
}

async function fromStudyFile(path: string, attached: string[]) {
  const { LARGEST_STUDY_BYTES, parseStudyFile } = await import('#lib/study/study-file.ts');
  const asked = parseStudyFile(new TextDecoder().decode(readUserFile(path, LARGEST_STUDY_BYTES)), path);
  const named = asked.materials.flatMap(({ file }) => file ?? []);
  const paths = new Map(named.map((file) => [file, resolve(dirname(path), file)]));
  for (const file of attached)
    paths.set(named.find((name) => name === file || basename(name) === basename(file)) ?? file, file);
  return { asked, paths };
}

/** A structure file that the words name is attached as if by --attach. */
function fromWords(asked: string, attached: string[]) {
  const isAttached = (word: string) => attached.some((file) => basename(file).endsWith(basename(word)));
  const mentioned = asked
    .split(/\s+/)
    .map((word) => word.replace(/^["'`(]+|["'`),.;:?!]+$/g, ''))
    // "The attached POSCAR" names a format, not a file.
    .filter(
      (word) =>
        STRUCTURE_FILE.test(word) &&
        !word.startsWith('.c') &&
        !isAttached(word) &&
        (/[./]/.test(word) || (attached.length === 0 && existsSync(word))),
    );

  const paths = new Map<string, string>();
  for (const path of [...attached, ...mentioned]) {
    const other = paths.get(basename(path));
    if (other && resolve(other) !== resolve(path))
      throw new Rejection(`${other} and ${path} have the same name. Rename one, or list them in a study file.`);
    paths.set(basename(path), path);
  }
  return { asked, paths };
}
