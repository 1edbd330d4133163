import { defineConfig } from 'vitest/config';

// The long tests run only when an argument names them, as `npm run test:long` does.
const wantsLong = process.argv.some((argument) => argument.includes('.long'));

export default defineConfig({
  // ink-table cannot be loaded as it is: see scripts/build.js.
  resolve: { alias: { 'ink-table': `${import.meta.dirname}/dist/ink-table.js` } },
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    exclude: wantsLong ? [] : ['**/*.long.test.{ts,tsx}'],
    setupFiles: ['tests/support/setup.ts'],
    // Generous, because tests start real programs on machines that may be busy. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    // Loading the server's modules afresh would cost each file a second.
    isolate: false,
  },
});
