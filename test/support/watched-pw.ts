import { copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { until } from './waiting.ts';

/** The real Quantum ESPRESSO behind a script that counts its runs, and holds them where a test needs them. */
export async function watchedPw(bin: string) {
  const real = join(await ensureEngine('qe', readConfig()), 'bin');
  const at = (name: string) => join(bin, name);
  const linesOf = (name: string) => readFileSync(at(name), 'utf8').split('\n').filter(Boolean);
  mkdirSync(bin);
  symlinkSync(real, at('real'));
  for (const program of ['mpirun', 'projwfc.x']) symlinkSync(join(real, program), at(program));
  copyFileSync(join(import.meta.dirname, 'watched-pw.sh'), at('pw.x'));
  for (const name of ['starts', 'calculations', 'held']) writeFileSync(at(name), '');
  const calculations = () => linesOf('calculations');

  return {
    bin,
    /** Every start, even one that only asks for the version. */
    starts: () => linesOf('starts'),
    /** A checksum of each input that pw.x was given. */
    calculations,
    /** Lets this many more calculations through. Later ones start, and wait for their input. */
    holdAfter(count: number) {
      writeFileSync(at('held'), '');
      writeFileSync(at('allowance'), String(calculations().length + count));
    },
    held: () => linesOf('held').map((pid) => ({ pid: Number(pid) })),
    untilHeld: async () => ({ pid: Number(await until('a pw.x to be held', () => linesOf('held')[0])) }),
    /** Makes calculations seem to hang once they have printed a line with this text. */
    hangAfter: (text: string) => writeFileSync(at('last-line'), text),
    release() {
      for (const name of ['allowance', 'last-line']) rmSync(at(name), { force: true });
    },
  };
}
