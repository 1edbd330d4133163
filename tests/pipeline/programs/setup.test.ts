import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { REQUIRED_PROGRAMS } from '../../../src/pipeline/programs/catalogue.js';
import { writeLauncher } from '../../../src/pipeline/programs/debian.js';
import { runProgram } from '../../../src/pipeline/programs/run.js';
import { describePrograms, ensurePrograms, installCommand } from '../../../src/pipeline/programs/setup.js';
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

  it('launches an unpacked program with its libraries, from any folder', async () => {
    const root = join(scratch(), `it's $HOME «дом»`);
    executable('usr/bin/unpacked', 'echo "$LD_LIBRARY_PATH|$1"', root);
    vi.stubEnv('VARYA_CACHE', scratch());
    vi.stubEnv('LD_LIBRARY_PATH', '');
    await writeLauncher('unpacked', 'usr/bin/unpacked', { root, libraryPath: `${root}/lib` });
    expect(await runProgram(['unpacked', 'a b'])).toBe(`${root}/lib|a b\n`);
  });
});
