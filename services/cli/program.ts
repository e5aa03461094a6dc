import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { projectRoot, readConfig } from '#lib/config.ts';
import { Interruption, messageOf, Rejection, Shutdown, SolidoError } from '#lib/errors.ts';
import { defineBuildingCommands } from './building-commands.ts';
import { EXIT_CODES, type Invocation, type Reply, type Runtime } from './runtime.ts';
import { printable } from './terminal.ts';

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above zero.');
  return Number(text);
}

const coresOption = () => new Option('--cores <n>', 'cores to keep busy (default: all)').argParser(wholeNumber);
const outOption = () => new Option('--out <dir>', 'where to write the study folder (default: under SOLIDO_DATA)');

function defineCommands(
  program: Command,
  act: (command: Command, work: (invocation: Invocation) => Promise<Reply | undefined>) => Promise<void>,
): void {
  const command = (usage: string, description: string, parent = program) =>
    parent.command(usage).description(description).option('--json', 'print one JSON document');
  const asking = (name: string, description: string) =>
    command(name, description)
      .argument('[request...]', 'a question in words, or a study file (.yaml)')
      .option('--attach <file>', 'a structure file (CIF or POSCAR); repeat for more', (file, files: string[] = []) => [
        ...files,
        file,
      ])
      .addOption(
        new Option('--protocol <name>', 'accuracy (default: balanced)').choices([
          'fast',
          'balanced',
          'precise',
          'reference',
        ]),
      );

  asking('run', 'answer a question')
    .addOption(outOption())
    .addOption(coresOption())
    .action((words, options, self) =>
      act(self, async (call) => (await import('./commands/run.ts')).run(call, words.join(' '), options)),
    );
  asking('plan', 'show what would be calculated, and why, without running it')
    .option('--inputs <dir>', "write each material's first pw.x input there")
    .action((words, options, self) =>
      act(self, async (call) => (await import('./commands/plan.ts')).plan(call, words.join(' '), options)),
    );
  command('resume <id>', 'continue a study, or write its folder again')
    .addOption(outOption())
    .addOption(coresOption())
    .action((id, options, self) =>
      act(self, async (call) => (await import('./commands/run.ts')).resume(call, id, options)),
    );

  const studies = () => import('./commands/studies.ts');
  command('list', 'list studies, newest first')
    .option('--limit <n>', 'how many', wholeNumber, 50)
    .action(({ limit }, self) => act(self, async (call) => (await studies()).list(call, limit)));
  command('status <id>', "show a study's state and answers").action((id, _, self) =>
    act(self, async (call) => (await studies()).status(call, id)),
  );
  command('cancel <id>', 'stop a study').action((id, _, self) =>
    act(self, async (call) => (await studies()).cancel(call, id)),
  );

  const structure = program.command('structure').description('look at, convert or build structures');
  const structures = () => import('./commands/structure.ts');
  command('info <files...>', 'formula, sites, volume and space group', structure).action((files, _, self) =>
    act(self, async (call) => (await structures()).info(call, files)),
  );
  command('convert <in> <out>', 'write it in the format that the new name stands for', structure).action(
    (from, to, _, self) => act(self, async (call) => (await structures()).convert(call, from, to)),
  );
  defineBuildingCommands(structure, command, act);

  const machine = () => import('./commands/machine.ts');
  command('doctor', 'check what is installed, and say what to do about the rest').action((_, self) =>
    act(self, async (call) => (await machine()).doctor(call)),
  );
  command('setup', 'install every engine now, instead of on first need').action((_, self) =>
    act(self, async (call) => (await machine()).setup(call)),
  );
  program
    .command('serve [services...]')
    .description('run the services as separate processes over NATS, or only the named ones')
    .addOption(coresOption())
    .action((names, _, self) =>
      act(self, async ({ runtime, config, signal }) => void (await runtime.serve(names, config, signal))),
    );

  const operations = () => import('./commands/operations.ts');
  command('migrate', 'bring the records up to date with this version')
    .option('--wait <seconds>', 'how long to wait for the database to answer', wholeNumber, 300)
    .action(({ wait }, self) => act(self, async (call) => (await operations()).migrate(call, wait)));
  command('dead-letters', 'list the messages that the services gave up on, newest first')
    .option('--limit <n>', 'how many', wholeNumber, 50)
    .action(({ limit }, self) => act(self, async (call) => (await operations()).deadLetters(call, limit)));
}

/** Runs one command, and returns its exit code. */
export async function runCli(args: string[], runtime: Runtime): Promise<number> {
  const json = args.includes('--json');
  const printJson = (document: unknown) => process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
  // A reader that has seen enough, such as head, is no reason to stop a study.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const stop = new AbortController();
  process.on('SIGINT', () => stop.abort(new Interruption('Interrupted.')));
  // Only Ctrl-C withdraws batch jobs. A lost login or a node's shutdown must not cost them their place in the queue.
  for (const name of ['SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort(new Shutdown('Interrupted.')));

  let exitCode = 0;
  const { version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  const program = new Command('solido')
    .description('Ask a materials question in plain words, and get a verified answer from Quantum ESPRESSO.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', '\nExample:\n  solido run "What is the bulk modulus of silicon?"');
  defineCommands(program, async (command, work) => {
    const reply = await work({ runtime, config: readConfig({ cores: command.opts().cores }), signal: stop.signal });
    if (!reply) return;
    if (json) printJson(reply.json);
    else process.stdout.write(`${printable(reply.text)}\n`);
    exitCode = reply.exitCode ?? 0;
  });

  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    if (error instanceof CommanderError && error.code === 'commander.help') return EXIT_CODES.rejected;
    const rejected = error instanceof Rejection || error instanceof CommanderError;
    const status = rejected ? 'rejected' : error instanceof Interruption ? 'interrupted' : 'failed';
    const reason = messageOf(error).replace(/^error: /, '');
    if (!rejected && !(error instanceof SolidoError))
      (await import('#lib/telemetry/log.ts')).log.error({ err: error }, 'unexpected error');
    if (json) printJson({ status, reason });
    process.stderr.write(`${printable(reason)}\n`);
    return EXIT_CODES[status];
  }
}
