export default {
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/database-servers.js',
    // Tests wait for real servers, and for the second that noise takes to learn.
    maxWorkers: 4,
    // These race real processes, so CI gives a failed test a second try. Its log marks each that needed one.
    retry: process.env.CI ? 1 : 0,
    // Node reads these certificates at each of the tests' thousands of starts, and only npm needs them.
    env: { NODE_EXTRA_CA_CERTS: '', REGISTRY_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? '' },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The built packages run as users get them, untransformed.
    server: { deps: { external: [/packages\/[^/]+\/dist\//] } },
  },
};
