import { spawnSync } from 'node:child_process';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { buildOnce } from '../../src/pipeline/build-once.js';
import { scratch, scratchFile } from '../support/files.js';

const build = async (draft: string) => writeFileSync(join(draft, 'index'), '');

describe('buildOnce', () => {
  it('builds once for those who ask while it is being built', async () => {
    const root = scratch();
    const second = vi.fn(build);
    let waiting: Promise<string>;
    await buildOnce(join(root, 'shared'), async (draft) => {
      // As unpacking an archive does.
      utimesSync(draft, 0, 0);
      await sleep(5);
      waiting = buildOnce(join(root, 'shared'), second);
      await sleep(300);
      await build(draft);
    });
    expect(readdirSync(await waiting)).toEqual(['index']);
    expect(second).not.toHaveBeenCalled();
    expect(readdirSync(root)).toEqual(['shared']);
  });

  it('leaves nothing after a failure', async () => {
    const root = scratch();
    const failing = (draft: string) => build(draft).then(() => Promise.reject(new Error('no space')));
    await expect(buildOnce(join(root, 'shared'), failing)).rejects.toThrow('no space');
    expect(readdirSync(root)).toEqual([]);
  });

  it('takes over from a builder that was killed, here or on another machine', async () => {
    const root = scratch();
    scratchFile('shared.draft-1-a/.builder', `${hostname()}\n${spawnSync('true').pid}`, root);
    utimesSync(scratchFile('shared.draft-1-b/.builder', 'elsewhere\n1', root), 0, 0);
    expect(readdirSync(await buildOnce(join(root, 'shared'), build))).toEqual(['index']);
    expect(readdirSync(root)).toEqual(['shared']);
  });
});
