import { type Command, Option } from 'commander';
import type { OperationName } from '#lib/study/operations.ts';
import type { Invocation, Reply } from './runtime.ts';

const SUMMARIES: Record<OperationName, string> = {
  supercell: 'repeat the cell',
  strain: 'change the volume, the axes or the whole shape',
  vacancy: 'remove an atom from each distinct site',
  substitution: 'put another element on each distinct site',
  slab: 'cut a surface, with each distinct termination',
  adsorbate: "put a molecule on each distinct site of a slab's top face",
  sqs: 'model a random alloy with a special quasirandom structure',
};

/** Adds the commands that build. Their flags come from schemas, which are loaded only for the one that is run. */
export function defineBuildingCommands(
  structure: Command,
  command: (usage: string, description: string, parent: Command) => Command,
  act: (command: Command, work: (invocation: Invocation) => Promise<Reply>) => Promise<void>,
): void {
  const building = () => import('./commands/building.ts');
  const withFlags = new Set<Command>();
  const fromSource = (name: string, description: string) => {
    const added = command(name, description, structure)
      .argument('<source>', 'a structure file, or a material such as Cu, mp-149 or "rutile TiO2"')
      .option('--phase <name>', "the material's phase")
      .option('--source <database>', 'oqmd, mp, cod, or another OPTIMADE provider');
    withFlags.add(added);
    return added;
  };
  const writing = (added: Command) =>
    added
      .requiredOption('--out <path>', 'a file, whose name gives the format, or a folder')
      .addOption(
        new Option('--format <name>', 'of the files in a folder (default: cif, or extxyz with fixed atoms)').choices([
          'cif',
          'poscar',
          'extxyz',
          'pw',
        ]),
      );

  for (const [name, summary] of Object.entries(SUMMARIES) as [OperationName, string][]) {
    writing(fromSource(name, summary)).action((source, flags, self) =>
      act(self, async (call) => (await building()).build(call, name, source, flags)),
    );
  }
  writing(command('molecule <text>', 'put a molecule in a box, from its formula, name or SMILES', structure))
    .option('--smiles', 'take the text as SMILES, even if it could be a formula')
    .action((text, flags, self) => act(self, async (call) => (await building()).molecule(call, text, flags)));
  fromSource('xrd', 'list the peaks of the powder X-ray pattern').action((source, flags, self) =>
    act(self, async (call) => (await building()).xrd(call, source, flags)),
  );
  structure.hook('preSubcommand', async (_, chosen) => {
    if (withFlags.has(chosen)) (await building()).addOperationFlags(chosen);
  });
}
