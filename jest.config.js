export default {
  roots: ['test'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2024', experimental: { keepImportAttributes: true } } }] },
  setupFiles: ['./test/support/environment.ts'],
  testTimeout: 300_000,
  // Tests on real servers spend much of their time waiting, so three workers pay even on two cores.
  maxWorkers: 3,
};
