import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { folderStore } from '../../lib/store/folder-store.ts';
import { prepareDestination } from '../../services/cli/study-folder.ts';
import { writeFiles } from '../../services/cli/write-files.ts';

const root = mkdtempSync(join(tmpdir(), 'solido-write-'));
afterAll(() => rmSync(root, { recursive: true }));
const files = folderStore(join(root, 'data'));

test("a later study replaces an earlier one's files, and loses none of the user's", async () => {
  const out = join(root, 'out');
  const [old, fresh] = [await files.put('old'), await files.put('new')];
  const earlier = { 'report.md': old, 'result.json': old, 'Si/a/pw.in': old, 'Si/b/pw.in': old };
  await writeFiles(out, earlier, files);
  for (const name of ['report.md', 'Si/b/pw.in', 'notes.txt']) writeFileSync(join(out, name), 'mine');
  await writeFiles(out, { 'report.md': fresh, 'result.json': fresh }, files, earlier);

  const found = readdirSync(out, { recursive: true })
    .map(String)
    .filter((name) => name.includes('.'));
  expect(Object.fromEntries(found.map((name) => [name, readFileSync(join(out, name), 'utf8')]))).toEqual({
    'report.md': 'new',
    'result.json': 'new',
    'notes.txt': 'mine',
    'Si/b/pw.in': 'mine',
    'replaced/report.md': 'mine',
  });
});

test("another program's result.json, or a file in place of the folder, is refused", async () => {
  writeFileSync(join(root, 'result.json'), '{"id": "7"}');
  await expect(prepareDestination(root)).rejects.toThrow('is not from an earlier study');
  await expect(prepareDestination(join(root, 'result.json'))).rejects.toThrow('is not a folder');
});
