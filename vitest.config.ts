import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

// The long tests run only when an argument names them, as `npm run test:long` does.
const wantsLong = process.argv.some((argument) => argument.includes('.long'));

/** This one takes minutes, and a core would stand idle if it began last. */
const isSlowest = ({ moduleId }: TestSpecification) => moduleId.endsWith('/screens.long.test.ts');

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).toSorted((a, b) => Number(isSlowest(b)) - Number(isSlowest(a)));
  }
}

export default defineConfig({
  // ink-table cannot be loaded as it is: see scripts/build.js.
  resolve: { alias: { 'ink-table': `${import.meta.dirname}/dist/ink-table.js` } },
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    exclude: wantsLong ? [] : ['**/*.long.test.{ts,tsx}'],
    globalSetup: ['tests/support/run-folder.ts'],
    setupFiles: ['tests/support/setup.ts'],
    // Generous, because tests start real programs on machines that may be busy. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    sequence: { sequencer: SlowestFirst },
    // Loading the server's modules afresh would cost each file a second.
    isolate: false,
  },
});
