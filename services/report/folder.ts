import { writeCif } from '#lib/crystal/cif-writer.ts';
import { Failure } from '#lib/errors.ts';
import type { FileRef, FileStore } from '#lib/store/file-store.ts';
import type { Folder, StudyRecord } from '#lib/tasks/report.ts';
import { toHtml } from './document/html.ts';
import { toMarkdown } from './document/markdown.ts';
import { finalCifPath, plotPath } from './paths.ts';
import { composeReport } from './sections/report.ts';

type Entry = [path: string, ref: FileRef];

/** Steps may share a file, but one path never stands for two contents. */
function folderOf(entries: Entry[]): Folder {
  const folder = new Map<string, FileRef>();
  for (const [path, ref] of entries) {
    if ((folder.get(path) ?? ref) !== ref) {
      throw new Failure(
        `Two different files would be "${path}" in the study folder. Rename the file, material or step.`,
      );
    }
    folder.set(path, ref);
  }
  return Object.fromEntries(folder);
}

export async function writeFolder(record: StudyRecord, files: FileStore): Promise<Folder> {
  const { stringify } = await import('yaml');
  const stored = record.findings.flatMap((findings): Entry[] => [
    ...Object.entries(findings.files),
    ...findings.plots.flatMap((plot) =>
      (['svg', 'csv'] as const).map((kind): Entry => [plotPath(findings, plot.name, kind), plot[kind]]),
    ),
  ]);
  const drawings = new Map<string, string>();
  for (const findings of record.findings) {
    for (const { name, svg } of findings.plots) {
      drawings.set(plotPath(findings, name, 'svg'), (await files.read(svg)).toString());
    }
  }

  const report = composeReport(record);
  const { version, request, materials, method, steps } = record.study;
  const texts = new Map([
    ['result.json', `${JSON.stringify(record.result, null, 2)}\n`],
    ['study.yaml', stringify({ version, request, materials, method, steps }, { aliasDuplicateObjects: false })],
    ['report.md', toMarkdown(report)],
    ['report.html', toHtml(report, drawings)],
  ]);
  for (const findings of record.findings) {
    if (findings.structure) texts.set(finalCifPath(findings), writeCif(findings.structure, findings.material));
  }
  const written = await Promise.all(
    [...texts].map(async ([path, text]): Promise<Entry> => [path, await files.put(text)]),
  );
  return folderOf([...written, ...Object.entries(record.attachments), ...stored]);
}
