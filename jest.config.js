export default {
  roots: ['test'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2024', experimental: { keepImportAttributes: true } } }] },
  setupFiles: ['./test/support/environment.ts'],
  testTimeout: 300_000,
  // The end-to-end tests keep every core busy with pw.x.
  maxWorkers: 1,
};
