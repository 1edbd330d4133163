import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

/** An endpoint's summary is for the OpenAPI document, and would only add to the first load. */
const withoutSummaries = {
  name: 'without-summaries',
  enforce: 'pre',
  transform: {
    filter: { id: /core\/contract\// },
    handler: (code) => code.replace(/^( {4}summary:)\s+(['"]).*\2,$/gm, "$1 '',"),
  },
};

export default defineConfig({
  root: `${import.meta.dirname}/src/web`,
  plugins: [withoutSummaries, react()],
  resolve: { alias: [{ find: /^zod$/, replacement: `${import.meta.dirname}/src/web/app/zod.ts` }] },
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    // What the login page needs packs smaller as one file than as the two dozen that screens would share.
    rolldownOptions: {
      checks: { ineffectiveDynamicImport: false },
      output: { codeSplitting: { groups: [{ name: 'first', tags: ['$initial'] }] } },
    },
  },
});
