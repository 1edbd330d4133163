import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import {
  runPipe,
  runProgram,
  streamLines,
  type Command,
  streamPipe,
} from '../../../src/pipeline/programs/run.js';
import { scratch, scratchFile } from '../../support/files.js';

/** A program of that name, so that a message shows which stage was blamed. */
function script(name: string, body: string): Command {
  const path = scratchFile(name, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return [path];
}
const blaming = (key: string, name: string) => ({ key, params: { program: expect.stringContaining(name) } });
const isAlive = (pid: string) =>
  existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

describe('a pipe of programs', () => {
  it('passes arguments as they are and input through every stage', async () => {
    expect(await runProgram(['printf', '%s', 'a b; $(x) «я»'])).toBe('a b; $(x) «я»');
    expect(await runPipe([['sort'], ['tr', 'a-z', 'A-Z']], { input: ['b\n', 'a\n'] })).toBe('A\nB\n');
  });

  it('yields whole lines across chunks', async () => {
    const lines: string[] = [];
    for await (const batch of streamLines([['seq', '100000']])) lines.push(...batch);
    expect(lines).toEqual(Array.from({ length: 100_000 }, (_, index) => String(index + 1)));
  });

  it('names a missing program, and stops those that had started', async () => {
    const pipe: Command[] = [['sleep', '600'], ['no-such-program']];
    await expect(runPipe(pipe)).rejects.toMatchObject(blaming('programs:missing', 'no-such-program'));
  });

  it('has ended the programs that feed it, too, by the time that its reader has left', async () => {
    const source = script(
      'source',
      'echo $$ > "$0.pid"; trap "sleep 0.3; exit" TERM; while echo a; do sleep 0.01; done',
    );
    for await (const _ of streamPipe([['cat']], { input: streamPipe([source]) })) break;
    expect(isAlive(readFileSync(`${source[0]}.pid`, 'utf8').trim())).toBe(false);
  });

  it('fails when a stage dies though the last one succeeds', async () => {
    const pipe: Command[] = [script('middle', 'echo partial; echo bad index >&2; exit 3'), ['cat']];
    await expect(runPipe(pipe)).rejects.toThrow(/middle failed with exit code 3. bad index/);
  });

  it('blames the stage that died, not the writer before it or the reader after it', async () => {
    const pipe: Command[] = [
      ['yes'],
      script('middle', 'head -c 10; kill -9 $$'),
      script('last', 'cat; exit 1'),
    ];
    await expect(runPipe(pipe)).rejects.toMatchObject(blaming('programs:killed', 'middle'));
  });

  it('reports a failure of the input before any program, and never gives the programs a clean end', async () => {
    const finished = join(scratch(), 'finished');
    function* input() {
      yield 'a\n';
      throw new Error('bad record');
    }
    await expect(runPipe([script('reader', `cat && touch ${finished}`)], { input: input() })).rejects.toThrow(
      'bad record',
    );
    expect(existsSync(finished)).toBe(false);
  });

  it.runIf(existsSync('/dev/full'))('says that the disk is full', async () => {
    await expect(runPipe([['yes'], ['cat']], { outputFile: '/dev/full' })).rejects.toMatchObject({
      key: 'core:file.diskFull',
    });
  });

  it.runIf(existsSync('/proc/self'))(
    'leaves no process behind when aborted, not even a wrapper’s child',
    async () => {
      const pids = join(scratch(), 'pids');
      const controller = new AbortController();
      const running = runPipe(
        [script('wrapper', `sleep 600 & echo $$ $! > ${pids}; wait`), ['cat']],
        controller,
      );
      await vi.waitFor(() => expect(readFileSync(pids, 'utf8')).toMatch(/\d+ \d+/), 20_000);
      controller.abort();
      await expect(running).rejects.toMatchObject({ name: 'AbortError' });
      await vi.waitFor(
        () => expect(readFileSync(pids, 'utf8').match(/\d+/g)!.filter(isAlive)).toEqual([]),
        20_000,
      );
    },
  );
});
