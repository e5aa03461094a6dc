import { volumeOf } from '#lib/crystal/lattice.ts';
import type { ResourceClass } from '#lib/execution/classes.ts';
import { ExecutionFailure, type Resources } from '#lib/execution/executor.ts';
import type { PwJob } from '#lib/tasks/qe-runner.ts';
import { ANGSTROM_PER_BOHR } from '#lib/units.ts';
import { mostUsefulRanks, poolsFor } from './layout.ts';

export interface Size extends Resources {
  ranks: number;
  pools: number;
  threads: number;
}

type BatchClass = Exclude<ResourceClass, { executor: 'local' }>;

/** A further core is worth asking a cluster for when it gets this much work. */
const SECONDS_PER_CORE = 120;
/** Estimates are good to a factor of a few, and a short limit gets a job into the gaps of a cluster's schedule. */
const TIME = { factor: 10, leastSeconds: 900 };

export function sizeOnCores(job: PwJob, ranks: number, timeLimitMinutes = Number.POSITIVE_INFINITY): Size {
  const pools = poolsFor(ranks, job.irreducibleKPoints);
  const memoryGiB = memoryOf(job, ranks, pools);
  return { cores: ranks, ranks, pools, threads: 1, gpus: 0, memoryGiB, seconds: 60 * timeLimitMinutes };
}

/**
 * The most ranks, up to `wanted`, whose arrays alone fit in a worker's memory limit, which is 0 where it has none.
 * At that limit the kernel would kill the worker, with all its other tasks.
 */
export function ranksWithin(job: PwJob, wanted: number, limitBytes: number, className: string): number {
  if (limitBytes === 0) return wanted;
  for (let ranks = wanted; ranks > 0; ranks--)
    if (arrayBytesOf(job, Math.min(ranks, job.irreducibleKPoints)) <= limitBytes) return ranks;
  const [needed, limit] = [arrayBytesOf(job, 1), limitBytes].map((bytes) => (bytes / 2 ** 30).toFixed(1));
  throw new ExecutionFailure(
    'out-of-memory',
    className,
    `pw.x would need about ${needed} GiB of memory for its arrays alone, and the worker is limited to ${limit} GiB`,
    "Raise the worker's memory limit, or send calculations of this size to a larger class",
  );
}

/** The first attempt asks for what the calculation should need. Later ones get all the time and memory of the class. */
export function sizeInClass(job: PwJob, limits: BatchClass, attempt: number): Size {
  const { gpus } = limits;
  // The GPU build of pw.x wants one rank for each GPU, and uses the other cores as threads.
  const ranks =
    gpus || Math.min(limits.cores, mostUsefulRanks(job), Math.ceil(job.coreSeconds / SECONDS_PER_CORE) || 1);
  const threads = gpus ? Math.max(1, Math.floor(limits.cores / gpus)) : 1;
  const most = {
    ...sizeOnCores(job, ranks, limits.timeLimitMinutes),
    cores: gpus ? limits.cores : ranks,
    threads,
    gpus,
  };
  if (attempt > 1) return { ...most, memoryGiB: limits.memoryGiB };
  return {
    ...most,
    // What the CUDA libraries take on the host is not in the estimate.
    memoryGiB: gpus ? limits.memoryGiB : Math.min(limits.memoryGiB, most.memoryGiB),
    seconds: Math.min(most.seconds, Math.max(TIME.leastSeconds, Math.ceil((TIME.factor * job.coreSeconds) / ranks))),
  };
}

/** pw.x looks at the clock only between iterations, and then has a density to write. */
export const stopAfterSeconds = ({ seconds }: Size): number =>
  seconds - Math.max(0.1 * seconds, Math.min(120, seconds / 2));

/** In GiB, in quarters: twice the largest arrays, and the program itself. */
const memoryOf = (job: PwJob, ranks: number, pools: number): number =>
  Math.ceil(4 * ((2 * arrayBytesOf(job, pools)) / 2 ** 30 + 0.25 * (ranks + 1))) / 4;

/** The largest arrays of pw.x, of complex numbers of 16 bytes. */
function arrayBytesOf({ input, irreducibleKPoints }: PwJob, pools: number): number {
  const { structure, system } = input;
  const atoms = structure.sites.length;
  const planeWavesBelow = (cutoffRy: unknown) =>
    ((volumeOf(structure.lattice) / ANGSTROM_PER_BOHR ** 3) * Number(cutoffRy) ** 1.5) / (6 * Math.PI ** 2);
  const [bands, spins] = [Number(system.nbnd ?? 8 * atoms), Number(system.nspin ?? 1)];
  // The bands of every k-point stay in memory. Each pool adds Davidson's work space and about 18 projectors an atom.
  const vectors = bands * spins * 2 * irreducibleKPoints + pools * (8 * bands + 18 * atoms);
  // Each pool has its own densities, potentials, mixing history and augmentation charges.
  const fields = pools * (100 + 60 * spins);
  const numbers =
    vectors * planeWavesBelow(system.ecutwfc) + fields * planeWavesBelow(system.ecutrho ?? 4 * Number(system.ecutwfc));
  return 16 * numbers;
}
