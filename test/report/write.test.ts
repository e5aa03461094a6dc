import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { parse } from 'yaml';
import { folderStore } from '../../lib/store/folder-store.ts';
import { StudyRecord } from '../../lib/tasks/report.ts';
import { type Block, fileLink, paragraph } from '../../services/report/document/document.ts';
import { toMarkdown } from '../../services/report/document/markdown.ts';
import { writeFolder } from '../../services/report/folder.ts';
import { BANDS, EOS, recordOf } from './records.ts';

const root = mkdtempSync(join(tmpdir(), 'solido-'));
const files = folderStore(root);
afterAll(() => rmSync(root, { recursive: true }));

const markdown = new MarkdownIt({ html: true });
const tagsOf = (html: string) => html.match(/<\/?\w+/g);
const textOf = (html: string) => markdown.utils.unescapeAll(html.replace(/<[^>]*>/g, '').replaceAll('\\', '\\\\'));

async function write(record: StudyRecord) {
  const folder = await writeFolder(StudyRecord.parse(record), files);
  const read = async (path: string) => (await files.read(folder[path]!)).toString();
  return { folder, read, md: await read('report.md'), html: await read('report.html') };
}

test('the folder has every file, and every link leads to one', async () => {
  const record = await recordOf(files, ['Si(1)'], [EOS, BANDS]);
  record.attachments = { 'in put/a#b.cif': await files.put('data_a') };
  const { folder, read, md, html } = await write(record);
  expect(JSON.parse(await read('result.json'))).toEqual(record.result);
  expect(parse(await read('study.yaml'))).toEqual(record.study);
  expect(await read('Si(1)/eos/final.cif')).toContain('_cell_length_a');
  const pathsIn = (page: string) =>
    [...page.matchAll(/ (?:href|src)="(?!#|https:\/\/doi.org\/)([^"]*)"/g)].map(([, href]) =>
      decodeURIComponent(href!),
    );
  const linkable = Object.keys(folder).filter((path) => !path.startsWith('report.'));
  expect(pathsIn(markdown.render(md)).sort()).toEqual(linkable.sort());
  expect(pathsIn(html).sort()).toEqual(linkable.filter((path) => !path.endsWith('.svg')));
  expect(html).not.toMatch(/<script|<link|<img|@import|url\((?!#)/);
  const ids = [...html.matchAll(/ id="([^"]*)"/g)].map(([, id]) => id);
  expect(new Set(ids).size).toBe(ids.length);
  for (const [, id] of html.matchAll(/(?:url\(|href=")#([\w-]+)/g)) expect(ids).toContain(id);
});

test('the answer comes first, citations are numbered as met, and nothing is said twice', async () => {
  const { md, html } = await write(await recordOf(files, ['A', 'B']));
  for (const text of [textOf(markdown.render(md)), textOf(html.replace(/<style>.*<\/style>/s, ''))]) {
    expect(text).toMatch(
      /silicon\?\s*Verified\. 12 of 12 checks passed.*88\.6 ± 0\.4 GPa.*Figure 1.*fit \[1\].*Methods/s,
    );
    expect(text.split('Quantum ESPRESSO 7.5 [2, 3] with the PBE functional [4].')).toHaveLength(2);
    expect(text.match(/scf-converged|ecutwfc|Finite elastic strain/g)).toHaveLength(3);
    expect(text).not.toContain('[@');
  }
});

test('what differs between materials is told apart', async () => {
  const record = await recordOf(files, ['A', 'B', 'C']);
  record.findings[1]!.procedure[1] = 'Seven volumes.';
  record.findings[1]!.choices[0]!.value = '60 Ry';
  const { md } = await write(record);
  expect(md).toMatch(/\n\nCalculations used.*\n\n\*\*A and C\.\*\* Energies at five.*\n\n\*\*B\.\*\* Seven volumes\./);
  expect(md).toMatch(/\| 30 Ry \|.*\| A and C \|\n.*\| 60 Ry \|.*\| B \|/);
});

test('a failed check shows at the top, beside its answers and in full', async () => {
  const record = await recordOf(files, ['A', 'B']);
  Object.assign(record.result, { status: 'unverified', reason: 'A check did not pass.' });
  Object.assign(record.result.checks.at(-1)!, { passed: false, detail: 'The minimum is outside.' });
  const { md } = await write(record);
  expect(md).toContain('**Not verified.** A check did not pass.');
  expect(md.match(/^\| Bulk modulus.*/gm)!.map((row) => row.includes('Failed minimum-bracketed'))).toEqual([
    false,
    true,
  ]);
  expect(md).toContain('**Failed: minimum-bracketed** (B: Equation of state). The minimum is outside.');
});

test('a failed study says why, and has no empty section', async () => {
  const record = await recordOf(files, ['Si'], []);
  const nothing = { answers: [], checks: [] };
  Object.assign(record.findings[0]!, nothing, { procedure: [], choices: [], structure: undefined, failure: 'No SCF.' });
  Object.assign(record.result, nothing, { status: 'failed', reason: 'No step gave an answer.' });
  const { md, folder } = await write(record);
  expect(md).toMatch(/\*\*Failed\.\*\* No step gave an answer\.\n>\n> .*gave no answer\.\*\* No SCF\./);
  expect(md).not.toMatch(/## (Figures|Methods|Settings|Checks)/);
  expect(folder['Si/eos/final.cif']).toBeUndefined();
});

test('an attachment cannot replace a file of the study', async () => {
  const record = await recordOf(files);
  record.attachments = { 'result.json': await files.put('{}') };
  await expect(write(record)).rejects.toThrow('"result.json"');
});

test("users' text adds no markup to either report", async () => {
  const saying = async (text: string) => {
    const record = await recordOf(files, [text]);
    record.study.materials = [{ formula: 'Si' }];
    record.study.request = text;
    record.understood = [{ phrase: text, meaning: text }];
    record.materials[0]!.provenance = [text];
    record.attachments = { [text]: await files.put('') };
    return write(record);
  };
  const text = 'javascript:x <script>x</script> ![a](b) *c* | `d` "e" &amp; $& \\ # f';
  const [plain, marked] = [await saying('plain'), await saying(text)];
  for (const [expected, page] of [
    [plain.html, marked.html],
    [markdown.render(plain.md), markdown.render(marked.md)],
  ]) {
    expect(tagsOf(page!)).toEqual(tagsOf(expected!));
    expect(textOf(page!).split(text)).toHaveLength(textOf(expected!).split('plain').length);
    expect(page).not.toContain('href="javascript:');
  }
});

test('any text reads back from Markdown as it was written', async () => {
  const pieces = [...'\\`*_[]()<>|~$#&!-+=.:; \n\ta1é"', '&lt;', '    ', '1. ', '---', 'http://a.b', '<a>'];
  const texts = fc.string({ unit: fc.constantFrom(...pieces), size: 'small' }).filter((text) => text.trim() !== '');
  const blocksOf = (text: string): Block[] => [
    paragraph(text),
    paragraph(text, fileLink('a', 'a')),
    { kind: 'callout', tone: 'question', paragraphs: [text] },
    { kind: 'list', items: [text] },
    { kind: 'table', header: ['a', 'b'], rows: [[text, text]] },
  ];
  const render = (text: string) => markdown.render(toMarkdown({ title: text, blocks: blocksOf(text) }));
  const property = fc.property(texts, (text) => {
    expect(tagsOf(render(text))).toEqual(tagsOf(render('x')));
    expect(textOf(render(text)).replace(/\s/g, '')).toBe(
      textOf(render('x'))
        .replaceAll('x', () => text)
        .replace(/\s/g, ''),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
