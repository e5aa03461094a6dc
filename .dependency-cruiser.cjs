const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

const pureScience = '^lib/(crystal|qe|study)/';
const inputOutput =
  '^(node:)?(fs|child_process|cluster|dgram|dns|http|http2|https|net|os|process|readline|sqlite|tls|tty|worker_threads)(/|$)';

module.exports = {
  forbidden: [
    forbid(
      'no-service-to-service',
      'Services reach each other through tasks. Shared code belongs in lib/.',
      { path: '^services/([^/]+)/' },
      { path: '^services/', pathNot: '^services/$1/' },
    ),
    forbid('no-lib-to-service', 'lib/ is below the services.', { path: '^lib/' }, { path: '^(services|app)/' }),
    forbid('only-app-wires', 'app/ knows the services, not the reverse.', { path: '^services/' }, { path: '^app/' }),
    forbid(
      'only-app-starts-services',
      'A service is started by app/ alone.',
      { pathNot: '^(app|test|services)/' },
      { path: '^services/[^/]+/service\\.ts$' },
    ),
    forbid(
      'science-does-no-io',
      'Pure science takes values and returns values. moyo.ts only loads its own WebAssembly.',
      { path: pureScience, pathNot: '^lib/crystal/moyo\\.ts$' },
      { path: inputOutput },
    ),
    forbid(
      'science-imports-no-io',
      'Nor does pure science reach the parts of lib/ that do I/O. file-store.ts is only a schema and an interface.',
      { path: pureScience },
      { path: '^lib/(bus|engines|python|store|telemetry)/', pathNot: '^lib/store/file-store\\.ts$', reachable: true },
    ),
    forbid(
      'only-planner-has-database',
      'Other services get their records through tasks.',
      { pathNot: '^(services/planner|test)/' },
      { path: '^(node:)?sqlite$|(^|/)node_modules/(kysely|pg)/' },
    ),
    forbid('no-cycles', 'Move what both sides need into a file of its own.', {}, { circular: true }),
    forbid('no-unresolved', 'An import that is not followed escapes the other rules.', {}, { couldNotResolve: true }),
  ],
  options: {
    // The tsc parser needs TypeScript's JavaScript API, which version 7 does not have.
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
