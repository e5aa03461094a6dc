import type { Config } from '#lib/config.ts';
import { isInstalled, type PythonEnvironment } from '#lib/engines/install.ts';
import { defined, Rejection } from '#lib/errors.ts';
import { readCheckpoints } from './checkpoints.ts';
import type { PotentialEntry } from './entry.ts';
import { macePotentials } from './families/mace.ts';
import { sevennetPotentials } from './families/sevennet.ts';
import { umaPotentials } from './families/uma.ts';
import type { Settings } from './settings.ts';
import { isAtHand } from './weights.ts';

export const environmentOf = ({ family }: PotentialEntry, cuda: boolean): PythonEnvironment =>
  cuda ? `${family.environment}-cuda` : family.environment;

/** Looks at the disk only. A family's name means the first of its models whose weights are at hand, or its first. */
export async function potentialNamed(name: string, settings: Settings, config: Config): Promise<PotentialEntry> {
  const wanted = name.trim().toLowerCase();
  const published = [...umaPotentials(settings), ...macePotentials(settings), ...sevennetPotentials()];
  if (wanted === 'auto') {
    const isUsable = (entry: PotentialEntry) =>
      entry.weights.kind === 'packaged' ||
      (isInstalled(environmentOf(entry, settings.cuda), config) && isAtHand(entry));
    return defined(published.find(isUsable));
  }
  const candidates = published.filter((entry) => entry.name === wanted || entry.family.name === wanted);
  const [first] = candidates;
  if (first) return candidates.find(isAtHand) ?? first;

  const names = ['auto', ...new Set(published.flatMap((entry) => [entry.family.name, entry.name]))];
  const own = await readCheckpoints(settings.checkpointsFile, names);
  const entry = own.find((each) => each.name === wanted);
  if (entry) return entry;
  throw new Rejection(
    `The potential "${name}" is not available. Choose one of: ${[...names, ...own.map((each) => each.name)].join(', ')}. ` +
      'A checkpoint of your own gets its name in potentials.yaml; see docs/potentials.md.',
  );
}
