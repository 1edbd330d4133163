// Builds everything into dist/. `--no-types` leaves out the SDK's declarations, and `--node` the dashboard too.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildTypes, ensureDependencies, markBuilt, markUnbuilt, ROOT } from './bootstrap.js';

/**
 * Each group is built apart. Built together, they would cut each other's code into many small files.
 * @type {Record<string, string>[]}
 */
const ENTRY_GROUPS = [
  {
    cli: 'src/cli/main.ts',
    daemon: 'src/server/daemon.ts',
    // For the tests, which run the terminal UI from its source.
    'ink-table': 'node_modules/ink-table/dist/index.js',
  },
  { sdk: 'src/core/index.ts', 'sdk-node': 'src/core/node/index.ts' },
  { worker: 'src/server/worker.ts' },
  { 'shard-thread': 'src/pipeline/call/shard-thread.ts' },
];

/**
 * Every command or job loads some of these, and finding their hundreds of small modules takes longer than running them.
 * Those that speak to a network stay outside, so that `npm update` brings their security fixes.
 */
const INLINED = [
  'commander',
  'conf',
  'csv-parse/sync',
  'i18next',
  'ink-table',
  'kysely',
  'p-limit',
  'p-retry',
  'string-width',
  'zod',
];

/** @type {import('esbuild').Plugin} */
const packagesPlugin = {
  name: 'packages',
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer, namespace }) => {
      // ink-table is CommonJS and `require`s ink, an ES module with top-level await, which Node refuses.
      if (kind === 'require-call' && ['ink', 'react'].includes(path)) return { path, namespace: 'required' };
      const isNeededByInlined = namespace === 'file' && importer.includes('/node_modules/');
      if (kind === 'entry-point' || INLINED.includes(path) || isNeededByInlined) return undefined;
      return { path, external: true };
    });
    build.onLoad({ filter: /.*/, namespace: 'required' }, ({ path }) => ({
      contents: `export * from '${path}';` + (path === 'react' ? "export { default } from 'react';" : ''),
    }));
    // Varya words its own errors, and zod's translations are nearly half of its code.
    build.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({ contents: 'export {};' }));
  },
};

/** @param {string[]} inputs The files that went into the bundles. */
function copyLicences(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  for (const folder of folders) {
    const name = folder.replaceAll('node_modules/', '');
    for (const file of readdirSync(join(ROOT, folder)).filter((each) => /^licen[cs]e/i.test(each)))
      cpSync(join(ROOT, folder, file), join(ROOT, 'dist/licenses', name, file));
  }
}

async function buildNode() {
  const { build } = await import('esbuild');
  for (const folder of ['dist/chunks', 'dist/licenses'])
    rmSync(join(ROOT, folder), { recursive: true, force: true });
  for (const entryPoints of ENTRY_GROUPS) {
    const { metafile } = await build({
      absWorkingDir: ROOT,
      entryPoints,
      outdir: 'dist',
      chunkNames: 'chunks/[name]-[hash]',
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      // The inlined CommonJS packages `require` Node's own modules.
      banner: { js: 'const require = process.getBuiltinModule;' },
      plugins: [packagesPlugin],
      metafile: true,
      logLevel: 'warning',
    });
    copyLicences(Object.keys(metafile.inputs));
  }
}

/** For `varya --help`, which then loads nothing. */
function saveHelp() {
  for (const language of ['ru', 'en']) {
    const help = execFileSync(process.execPath, [join(ROOT, 'dist/cli.js'), 'help', '--lang', language]);
    writeFileSync(join(ROOT, `dist/help.${language}.txt`), help);
  }
}

async function buildDashboard() {
  const { build } = await import('vite');
  await build({ configFile: join(ROOT, 'vite.config.ts'), logLevel: 'warn' });
}

ensureDependencies();
markUnbuilt();
await buildNode();
saveHelp();
if (!process.argv.includes('--node')) {
  await buildDashboard();
  markBuilt();
}
if (!process.argv.includes('--node') && !process.argv.includes('--no-types')) buildTypes();
