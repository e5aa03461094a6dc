import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { projectRoot } from '../../lib/config.ts';
import { scratchCheckout } from './checkout.ts';

const { root, write, run, remove } = scratchCheckout('.dependency-cruiser.cjs', 'package.json');
afterAll(remove);

// File, its text, and the rule that it breaks.
const files: [string, string, string?][] = [
  ['app/main.ts', "import '../services/a/service.ts'; import '../services/b/service.ts';"],
  ['services/a/service.ts', "import './part.ts'; import '#lib/store/disk.ts';"],
  ['services/a/part.ts', 'export type Part = number;'],
  ['services/b/service.ts', ''],
  ['services/planner/records.ts', "import 'node:sqlite'; import 'kysely';"],
  ['lib/store/disk.ts', "import 'node:fs';"],
  ['lib/plain.ts', "import './store/disk.ts';"],
  ['services/b/typed.ts', "import type { Part } from '../a/part.ts';", 'no-service-to-service'],
  ['services/b/lazy.ts', "export const load = () => import('../a/part.ts');", 'no-service-to-service'],
  ['lib/up.ts', "import '../services/a/part.ts';", 'no-lib-to-service'],
  ['services/b/up.ts', "import '../../app/main.ts';", 'only-app-wires'],
  ['bench/wire.ts', "import '../services/a/service.ts';", 'only-app-starts-services'],
  ['lib/qe/read.ts', "import 'node:fs/promises';", 'science-does-no-io'],
  ['lib/study/indirect.ts', "import '../plain.ts';", 'science-imports-no-io'],
  ['services/b/sqlite.ts', "import 'node:sqlite';", 'only-planner-has-database'],
  ['services/b/query.ts', "import 'kysely';", 'only-planner-has-database'],
  ['lib/hen.ts', "import './egg.ts';"],
  ['lib/egg.ts', "import './hen.ts';", 'no-cycles'],
  ['lib/lost.ts', "import '#lib/absent.ts';", 'no-unresolved'],
];

test('each import rule fires on what breaks it, and on nothing else', async () => {
  for (const [path, text] of files) write(path, text);
  symlinkSync(join(projectRoot, 'node_modules'), join(root, 'node_modules'));
  const { stdout } = await run('node_modules/.bin/depcruise', ['-T', 'json', 'app', 'bench', 'lib', 'services']);
  const found = JSON.parse(stdout).summary.violations.map(({ from, rule }: any) => `${from} ${rule.name}`);
  const expected = files.filter(([, , rule]) => rule).map(([path, , rule]) => `${path} ${rule}`);
  expect(found.sort()).toEqual(expected.sort());
});
