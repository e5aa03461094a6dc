import { engineNames, ensureEngine } from '#lib/engines/install.ts';
import { describeFindings, examine } from '../doctor.ts';
import { EXIT_CODES, type Invocation, type Reply } from '../runtime.ts';

export async function doctor({ config }: Invocation): Promise<Reply> {
  const findings = await examine(config);
  const ready = findings.every(({ ok, required }) => ok || !required);
  return {
    json: { ready, findings },
    text: describeFindings(findings).trimEnd(),
    exitCode: ready ? 0 : EXIT_CODES.failed,
  };
}

export async function setup({ config }: Invocation): Promise<Reply> {
  const engines = engineNames.filter((name) => name !== 'qe' || !config.qeBin);
  for (const name of engines) await ensureEngine(name, config);
  return { json: { engines }, text: `Installed under ${config.home}: ${engines.join(', ')}.` };
}
