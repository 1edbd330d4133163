import assert from 'node:assert/strict';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { PACKAGE_ROOT, VERSION } from '../../src/core/node/package.js';
import { step, type Stranger } from './stranger.js';

const NPM_INSTALL = ['npm', 'install', '--no-audit', '--no-fund', '--loglevel=error'] as const;
const SETTLED_MS = 3 * 86_400_000;
const MANUAL = join(PACKAGE_ROOT, 'docs/script/sdk.md');

/** It would compile if the SDK's types had decayed to `any`, and that is then the error. */
const MISUSE = `import { createClient } from 'varya/node';
const { api } = createClient({ server: '' });
// @ts-expect-error
await api.samples.get({ id: 'one' });
// @ts-expect-error
(await api.samples.get({ id: 1 })).no_such_field;
`;

async function checkMainJob(stranger: Stranger, varya: string): Promise<void> {
  const { data, sample, home } = stranger;
  await step('varya run, which first installs the programs', async () => {
    const reference = ['--reference', data.fasta, ...stranger.sources];
    const destination = ['--bed', data.bed, '--project', 'Cardio', '--out', 'results'];
    await stranger.run([varya, 'run', ...sample.fastq, ...reference, ...destination]);
    await stranger.requireResults('results');
  });
  await step('the dashboard', async () => {
    await copyFile(join(import.meta.dirname, 'dashboard.js'), join(home, 'dashboard.mjs'));
    await stranger.run(['node', 'dashboard.mjs', varya]);
  });
}

/** The program is the manual's own. */
async function compileProgram(stranger: Stranger): Promise<void> {
  const { home } = stranger;
  const program = /```ts\n(.*?)```/s.exec(await readFile(MANUAL, 'utf8'))?.[1] ?? '';
  assert.ok(program.split('\n').filter(Boolean).length <= 10, 'The program has more than ten lines.');
  await writeFile(join(home, 'analyse.mts'), program);
  await writeFile(join(home, 'misuse.mts'), MISUSE);
  const flags = ['--strict', '--module', 'nodenext', '--types', 'node'];
  await stranger.run(['npx', '--no', '--', 'tsc', ...flags, 'analyse.mts', 'misuse.mts']);
}

/** It works in the project that `checkMainJob` made. */
async function runProgram(stranger: Stranger): Promise<void> {
  const { stdout } = await stranger.run(['node', 'analyse.mjs', ...stranger.sample.fastq]);
  stranger.requirePlanted(JSON.parse(stdout).results);
}

async function installInProject(stranger: Stranger, source: string): Promise<void> {
  const { devDependencies } = JSON.parse(await readFile(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
  const compiler = ['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
  await stranger.run(['npm', 'init', '--yes']);
  await stranger.run([...NPM_INSTALL, source, ...compiler]).catch((error: unknown) => {
    // The AWS SDK is dozens of packages, and for a while after a release a registry may have only some of them.
    if (!String(error).includes('ETARGET')) throw error;
    const before = new Date(Date.now() - SETTLED_MS).toISOString();
    console.log(`  the registry lacks a dependency's newest release, so installing as of ${before}`);
    return stranger.run([...NPM_INSTALL, `--before=${before}`, source, ...compiler]);
  });
}

async function checkPackage(stranger: Stranger, source: string): Promise<void> {
  await step('npm install', () => installInProject(stranger, source));
  const both = [
    checkMainJob(stranger, 'node_modules/.bin/varya'),
    step('compiling a TypeScript program', () => compileProgram(stranger)),
  ];
  // If one fails, the other still ends before its folder is removed.
  await Promise.allSettled(both);
  await Promise.all(both);
  await step('running it', () => runProgram(stranger));
}

export async function checkTarball(stranger: Stranger): Promise<void> {
  const flags = ['--silent', '--pack-destination', stranger.home];
  await step('npm pack', () => execa('npm', ['pack', ...flags], { cwd: PACKAGE_ROOT }));
  await checkPackage(stranger, `./varya-${VERSION}.tgz`);
}

/** Installs the last commit, which npm has to build. */
export async function checkGitUrl(stranger: Stranger): Promise<void> {
  const repository = join(stranger.home, 'varya.git');
  await execa('git', ['clone', '--bare', '--no-hardlinks', PACKAGE_ROOT, repository]);
  await stranger.own(repository);
  await checkPackage(stranger, `git+${pathToFileURL(repository)}`);
}
