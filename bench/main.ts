import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { readConfig } from '#lib/config.ts';
import { exercises } from './exercises.ts';
import { faults } from './faults.ts';
import { type Case, type Row, rowsOf } from './harness.ts';
import { protocols } from './protocols.ts';
import { speed } from './speed.ts';
import { structures } from './structures.ts';

const SUITES: Record<string, Case[]> = { faults, speed, exercises, protocols, structures };

await new Command('scripts/bench')
  .addArgument(new Argument('<suite>').choices(Object.keys(SUITES)))
  .argument('[cases...]', 'only the cases whose names hold one of these')
  .option('--fresh', 'forget what these cases found before')
  .action(async (suite: string, wanted: string[], { fresh }: { fresh?: boolean }) => {
    const rows: Row[] = [];
    const root = join(readConfig().home, 'bench', suite);
    for (const benchCase of SUITES[suite] ?? []) {
      if (wanted.length > 0 && !wanted.some((part) => benchCase.name.includes(part))) continue;
      const folder = join(root, benchCase.name);
      if (fresh) await rm(folder, { recursive: true, force: true });
      console.error(`${suite}: ${benchCase.name}`);
      rows.push(...(await rowsOf(benchCase, folder)));
    }
    console.table(rows);
    console.error(`The files are in ${root}.`);
    process.exitCode = rows.some((row) => row.agrees === false || (row.status ?? 'verified') !== 'verified') ? 1 : 0;
  })
  .parseAsync();
