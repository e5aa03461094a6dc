import type { Config } from '#lib/config.ts';
import type { Potential } from '#lib/tasks/mlip.ts';

/** A row in the table of potentials. */
export interface PotentialEntry extends Omit<Potential, 'checksum'> {
  /** Other names for it, in lower case. */
  aliases: string[];
  /** The Python module in engine/ whose `load` turns the weights into an ASE calculator. */
  adapter: string;
  /** The path of its weights, which are installed first if need be. */
  findWeights(config: Config): Promise<string>;
}
