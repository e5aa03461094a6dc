import type { Readable } from 'node:stream';
import { z } from 'zod';

/** The SHA-256 of a stored file's content. */
export const FileRef = z.string().regex(/^[0-9a-f]{64}$/);
export type FileRef = z.infer<typeof FileRef>;

/** Files by content, and small named entries beside them. Every write is atomic. */
export interface FileStore {
  put(content: string | Uint8Array): Promise<FileRef>;
  putFile(path: string): Promise<FileRef>;
  has(ref: FileRef): Promise<boolean>;
  read(ref: FileRef): Promise<Buffer>;
  stream(ref: FileRef): Readable;
  copyTo(ref: FileRef, path: string): Promise<void>;
  /** Names are relative paths that the caller makes from hashes, such as "results/<key>". */
  putEntry(name: string, content: Uint8Array): Promise<void>;
  readEntry(name: string): Promise<Buffer | undefined>;
}
