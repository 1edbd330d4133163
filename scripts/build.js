// Builds everything into dist/. `--no-types` leaves out the SDK's declarations, and `--node` the dashboard too.
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildTypes, ensureDependencies, markBuilt, markUnbuilt, ROOT } from './bootstrap.js';

const ENTRY_POINTS = {
  cli: 'src/cli/main.ts',
  sdk: 'src/core/index.ts',
  'sdk-node': 'src/core/node/index.ts',
  daemon: 'src/server/daemon.ts',
  'shard-thread': 'src/pipeline/call/shard-thread.ts',
  worker: 'src/server/worker.ts',
  // For the tests, which run the terminal UI from its source.
  'ink-table': 'node_modules/ink-table/dist/index.js',
};

/** Every command or server loads these, and finding their hundreds of small modules takes longer than running them. */
const INLINED = ['zod', 'kysely'];

/**
 * Other packages stay outside the bundle, except ink-table. It is CommonJS and `require`s ink, an ES module with
 * top-level await, which Node refuses; so it is inlined and its `require`s become imports.
 * @type {import('esbuild').Plugin}
 */
const packagesPlugin = {
  name: 'packages',
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, ({ path, kind, namespace }) => {
      if (kind === 'entry-point' || path === 'ink-table' || path === 'object-hash') return undefined;
      if (INLINED.includes(path)) return undefined;
      if (kind === 'require-call' && namespace === 'file') return { path, namespace: 'required' };
      return { path, external: true };
    });
    build.onLoad({ filter: /.*/, namespace: 'required' }, ({ path }) => ({
      contents: `export * from '${path}';` + (path === 'react' ? "export { default } from 'react';" : ''),
    }));
  },
};

async function buildNode() {
  const { build } = await import('esbuild');
  rmSync(join(ROOT, 'dist/chunks'), { recursive: true, force: true });
  await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRY_POINTS,
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    plugins: [packagesPlugin],
    logLevel: 'warning',
  });
  for (const name of INLINED)
    cpSync(join(ROOT, 'node_modules', name, 'LICENSE'), join(ROOT, 'dist/licenses', `${name}.txt`));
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
