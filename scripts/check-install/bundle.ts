import assert from 'node:assert/strict';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { PACKAGE_ROOT } from '../../src/core/node/package.js';
import { BUNDLE_FOLDER } from '../../src/pipeline/bundle/bundle.js';
import { installDebianPackages } from '../../src/pipeline/programs/debian.js';
import { ensureBuilt } from '../bootstrap.js';
import { step, type Stranger } from './stranger.js';

async function makeBundle({ home, data, sources }: Stranger): Promise<void> {
  ensureBuilt();
  const maker = join(home, 'maker');
  const varya = (...args: string[]) =>
    execa(process.execPath, [join(PACKAGE_ROOT, 'bin/varya.js'), ...args, '--home', maker]);
  await varya('reference', 'add', 'synthetic', '--fasta', data.fasta, ...sources);
  const { stderr } = await varya('bundle', join(home, 'varya.tar.gz'), '--references', 'synthetic');
  console.log(`  ${stderr.split('\n').at(-1)}`);
  // From here on, the only copy of the reference is the bundle's.
  for (const path of [maker, data.fasta, data.genes, data.clinvar]) await rm(path, { recursive: true });
}

/** A system of /proc, /dev, /tmp and a static /bin/sh, with no library, no /etc and only a loopback interface. */
async function bareSystem(stranger: Stranger): Promise<[string, ...string[]]> {
  const { home } = stranger;
  const { root } = await installDebianPackages(['bash-static', 'bubblewrap']);
  await copyFile(join(root, 'bin/bash-static'), join(home, 'sh'));
  await copyFile(join(root, 'usr/bin/bwrap'), join(home, 'bwrap'));
  await mkdir(join(home, 'opt'));
  await execa('tar', ['-xf', 'varya.tar.gz', '-C', 'opt'], { cwd: home });
  return [
    join(home, 'bwrap'),
    ...['--unshare-all', '--die-with-parent', '--clearenv', '--setenv', 'HOME', home],
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp', '--ro-bind', join(home, 'sh'), '/bin/sh'],
    ...['--bind', home, home, '--ro-bind', join(home, 'opt', BUNDLE_FOLDER), '/opt/varya'],
    ...['--remount-ro', '/'],
  ];
}

export async function checkBundle(stranger: Stranger): Promise<void> {
  const { home, data, sample } = stranger;
  await step('varya bundle', () => makeBundle(stranger));
  const system = await step('unpacking', () => bareSystem(stranger));
  const [varya, node] = ['/opt/varya/bin/varya', '/opt/varya/programs/node'];
  const inside = (...command: string[]) => stranger.run([...system, ...command]);

  const survey = `[...fs.readdirSync('/').sort(), ...Object.keys(os.networkInterfaces())].join(' ')`;
  assert.equal((await inside(node, '--print', survey)).stdout, 'bin dev opt proc tmp lo');
  for (const profile of ['standard', 'bwa']) {
    await step(`varya run --profile ${profile}`, async () => {
      const flags = ['--reference', 'synthetic', '--bed', data.bed, '--profile', profile];
      await inside(varya, 'run', ...sample.fastq, ...flags, '--out', profile);
      await stranger.requireResults(profile);
    });
  }
  await step('the dashboard', async () => {
    await copyFile(join(import.meta.dirname, 'dashboard.js'), join(home, 'dashboard.mjs'));
    await inside(node, 'dashboard.mjs', varya);
  });
  await step('varya doctor', () => inside(varya, 'doctor'));
}
