import { runCli } from '../services/cli/program.ts';

// Nothing heavy is loaded until a command needs it.
process.exitCode = await runCli(process.argv.slice(2), {
  connect: async (config, signal, needed) => (await import('./wiring.ts')).connect(config, signal, needed),
  migrate: async (config) => (await import('./wiring.ts')).migrate(config),
  serve: async (names, config, signal) => (await import('./serve.ts')).serveServices(names, config, signal),
});
