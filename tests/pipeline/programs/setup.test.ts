import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { REQUIRED_PROGRAMS } from '../../../src/pipeline/programs/catalogue.js';
import { readLauncher, writeLauncher } from '../../../src/pipeline/programs/debian.js';
import { findProgram } from '../../../src/pipeline/programs/locate.js';
import { runProgram } from '../../../src/pipeline/programs/run.js';
import { describePrograms, ensurePrograms, installCommand } from '../../../src/pipeline/programs/setup.js';
import { isTooOld, requireFitPrograms } from '../../../src/pipeline/programs/versions.js';
import { varya } from '../../support/cli.js';
import { scratch, scratchFile } from '../../support/files.js';

afterEach(() => vi.unstubAllEnvs());

function executable(name: string, body: string, folder: string) {
  chmodSync(scratchFile(name, `#!/bin/sh\n${body}\n`, folder), 0o755);
}

describe('setup', () => {
  it('says nothing when every program is there', async () => {
    const say = vi.fn();
    await ensurePrograms({ say });
    expect(say).not.toHaveBeenCalled();
  });

  it('lists each program with its version', async () => {
    const { stdout, exitCode } = await varya(['setup', '--json'], { home: scratch() });
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject(
      REQUIRED_PROGRAMS.map((name) => ({ name, version: expect.stringMatching(/^\d+\.\d+/) })),
    );
  });

  it('gives the one line to run where it cannot install', async () => {
    const { stderr, exitCode } = await varya(['setup'], {
      home: scratch(),
      env: { PATH: scratch(), VARYA_CACHE: scratch() },
    });
    expect(exitCode).toBe(1);
    expect(stderr).toContain(installCommand([...REQUIRED_PROGRAMS]));
    expect(installCommand(['bwa'], 'linux')).toBe('conda install -c conda-forge -c bioconda bwa');
    expect(installCommand(['bwa'], 'darwin')).toBe('brew install bwa');
  });

  it('names a program that is there but lacks a library', async () => {
    const folder = scratch();
    executable(
      'freebayes',
      'echo "error while loading shared libraries: libhts.so.3.1" >&2; exit 127',
      folder,
    );
    vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
    await expect(describePrograms()).rejects.toMatchObject({
      key: 'programs:broken',
      params: { path: join(folder, 'freebayes') },
    });
  });

  it.each([
    ['fastp', '0.20.1', true],
    ['fastp', '0.22.0', false],
    ['fastp', '1.0.1', false],
    ['samtools', '1.9', true],
    ['samtools', '1.16', false],
    ['bwa', '0.7.17-r1188', false],
  ])('takes %s %s for too old: %s', (name, version, isOld) => expect(isTooOld(name, version)).toBe(isOld));

  it("refuses a site's old program, passes it over for its own, and takes it back once upgraded", async () => {
    const [site, cache] = [scratch(), scratch()];
    executable('fastp', 'echo fastp 0.20.1 >&2', site);
    executable('bin/fastp', 'echo fastp 0.23.2 >&2', cache);
    vi.stubEnv('PATH', `${site}:${process.env.PATH}`);
    vi.stubEnv('VARYA_CACHE', cache);
    await expect(requireFitPrograms()).rejects.toThrow(/fastp 0.20.1 .* 0.22.0 or later/);
    await ensurePrograms({ say: () => undefined });
    expect(findProgram('fastp')).toBe(join(cache, 'bin/fastp'));
    executable('fastp', 'echo fastp 1.0.1 >&2', site);
    expect(findProgram('fastp')).toBe(join(site, 'fastp'));
  });

  it("starts another system's program through that system's loader", async () => {
    const root = join(scratch(), `it's`);
    executable('ld.so', 'echo "$@"', root);
    vi.stubEnv('VARYA_CACHE', scratch());
    const [loader, libraryPath, program] = ['ld.so', 'lib', 'usr/bin/newer'].map((path) => join(root, path));
    const launcher = await writeLauncher('newer', 'usr/bin/newer', { root, libraryPath, loader });
    expect(await runProgram(['newer', '-x'])).toBe(`--library-path ${libraryPath} ${program} -x\n`);
    expect(await readLauncher(launcher)).toEqual({ loader, libraryPath, program });
  });

  it('launches an unpacked program with its libraries, from any folder', async () => {
    const root = join(scratch(), `it's $HOME «дом»`);
    executable('usr/bin/unpacked', 'echo "$LD_LIBRARY_PATH|$1"', root);
    vi.stubEnv('VARYA_CACHE', scratch());
    vi.stubEnv('LD_LIBRARY_PATH', '');
    await writeLauncher('unpacked', 'usr/bin/unpacked', { root, libraryPath: `${root}/lib` });
    expect(await runProgram(['unpacked', 'a b'])).toBe(`${root}/lib|a b\n`);
  });
});
