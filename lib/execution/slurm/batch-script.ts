import type { BatchJob } from '../executor.ts';
import { MPIRUN, ONE_NODE_MPI } from '../open-mpi.ts';
import { jobScript, shellQuote } from '../script.ts';
import type { SlurmClass } from './schema.ts';
import { minutesOf } from './states.ts';

/** Solido's own files in a job's folder. No pattern of outputs matches a name that begins with a dot. */
export const OWN = {
  name: '.name',
  script: '.job.sh',
  log: '.slurm.log',
  lines: '.lines',
  started: '.started',
  finished: '.finished',
};

/** A job begins by renaming this file, so a submission that was repeated or withdrawn computes nothing. */
export const ticketOf = (name: string): string => `.ticket-${name}`;

const SRUN = ['srun', '--ntasks={ranks}', '--kill-on-bad-exit'];

export const usesPackagedPrograms = ({ programs, modules, setup }: SlurmClass): boolean =>
  programs ? programs === 'packaged' : modules.length + setup.length === 0;

function launcherOf(settings: SlurmClass): string[] {
  const { launcher = usesPackagedPrograms(settings) ? 'mpirun' : 'srun' } = settings;
  return typeof launcher === 'string' ? { srun: SRUN, mpirun: MPIRUN }[launcher] : launcher;
}

function shapeOf({ commands, resources }: BatchJob, settings: SlurmClass) {
  const tasks = Math.max(...commands.map(({ ranks = 1 }) => ranks));
  const nodes = Math.min(tasks, Math.ceil((settings.nodes * resources.cores) / settings.cores));
  // A job on fewer nodes than its class gets only their share of the class.
  const share = nodes / settings.nodes;
  const cores = Math.min(resources.cores, share * settings.cores);
  const memoryGiB = Math.min(resources.memoryGiB, share * settings.memoryGiB);
  return { tasks, nodes, memoryGiB, coresPerTask: Math.max(1, Math.floor(cores / tasks)) };
}

/** How many ranks may run beyond the script's sight, so that their CPU time has to be told from the clock. */
export function unseenRanks(job: BatchJob, settings: SlurmClass): number {
  const { tasks, nodes } = shapeOf(job, settings);
  return tasks > 1 && (nodes > 1 || launcherOf(settings)[0] !== 'mpirun') ? tasks : 0;
}

/** Arguments need no quoting, and win over the user's SBATCH_ variables, as #SBATCH lines would not. */
export function sbatchOptions(job: BatchJob, settings: SlurmClass, name: string, folder: string): string[] {
  const { gpus, seconds } = job.resources;
  const { tasks, nodes, memoryGiB, coresPerTask } = shapeOf(job, settings);
  const options = {
    'job-name': name,
    chdir: folder,
    // Slurm reads % in this path as a pattern, even in the part that comes from chdir.
    output: `${folder.replaceAll('%', '%%')}/${OWN.log}`,
    partition: settings.partition,
    account: settings.account,
    qos: settings.qos,
    nodes,
    ntasks: tasks,
    'cpus-per-task': coresPerTask,
    mem: settings.directives.some((directive) => directive.startsWith('--mem-per-'))
      ? undefined
      : `${Math.ceil((1024 * memoryGiB) / nodes)}M`,
    gres: settings.gres ?? (gpus > 0 ? `gpu:${gpus / settings.nodes}` : undefined),
    time: minutesOf(seconds),
  };
  return [
    ...settings.directives,
    ...Object.entries(options).flatMap(([option, value]) => (value === undefined ? [] : `--${option}=${value}`)),
    // A second start would find the first one's files. Solido goes on from its own checkpoint instead.
    '--no-requeue',
  ];
}

/** It needs only bash and coreutils on the node. `bin` is the folder of the packaged programs, if they are used. */
export function batchScript(job: BatchJob, settings: SlurmClass, name: string, folder: string, bin?: string): string {
  const { nodes, coresPerTask } = shapeOf(job, settings);
  const preparations = [...settings.modules.map((module) => `module load ${shellQuote(module)}`), ...settings.setup];
  // Since Slurm 22.05, srun does not inherit --cpus-per-task.
  const env = { ...(bin && nodes === 1 && ONE_NODE_MPI), SRUN_CPUS_PER_TASK: String(coresPerTask), ...job.env };
  const enter = `cd ${shellQuote(folder)} || exit 1`;
  return [
    // It is the login profile that defines `module`.
    preparations.some((line) => /\b(module|ml)\s/.test(line)) ? '#!/bin/bash -l' : '#!/bin/bash',
    enter,
    `mv ${ticketOf(name)} ${OWN.started} || exit 0`,
    ...preparations.map((line) => `eval ${shellQuote(line)} || { echo ${shellQuote(`failed: ${line}`)}; exit 1; }`),
    ...Object.entries(settings.env).map(([variable, value]) => `export ${variable}=${shellQuote(value)}`),
    ...(bin ? [`export PATH=${shellQuote(bin)}:"$PATH"`] : []),
    enter,
    'SECONDS=0',
    // The setup lines may have left `set -e` or `set -u` behind.
    `( set +eu\n${jobScript({ commands: job.commands, env }, launcherOf(settings))}) >${OWN.lines}`,
    `echo $SECONDS >${OWN.finished}.new && mv ${OWN.finished}.new ${OWN.finished}\n`,
  ].join('\n');
}
