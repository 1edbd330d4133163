import { readdirSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { FileCache } from '../../../src/server/platform/storage/file-cache.js';
import { manualClock } from '../../support/clock.js';
import { scratch } from '../../support/files.js';

const MINUTE_MS = 60_000;

function cacheOfTwo() {
  const [folder, clock, fetched] = [scratch(), manualClock(), []];
  const fetch = async (key, path) => {
    fetched.push(key);
    writeFileSync(path, '0123456789');
    if (key === 'flaky' && fetched.length === 1) throw new Error('dropped');
  };
  return {
    cache: new FileCache(folder, 20, fetch, clock),
    clock,
    fetched,
    held: () => readdirSync(folder).sort(),
  };
}

it('fetches a file once, and past its bound drops the one used longest ago', async () => {
  const { cache, clock, fetched, held } = cacheOfTwo();
  await Promise.all([cache.pathOf('a'), cache.pathOf('a')]);
  for (const key of ['b', 'a', 'c']) {
    clock.advance(10 * MINUTE_MS);
    await cache.pathOf(key);
  }
  expect([fetched, held()]).toEqual([
    ['a', 'b', 'c'],
    ['a', 'c'],
  ]);
});

it('keeps what a query may still be reading, and comes back within its bound by itself', async () => {
  const { cache, clock, held } = cacheOfTwo();
  for (const key of ['a', 'b', 'c']) await cache.pathOf(key);
  expect(held()).toEqual(['a', 'b', 'c']);
  clock.advance(5 * MINUTE_MS);
  expect(held()).toEqual(['b', 'c']);
  clock.advance(24 * 60 * MINUTE_MS);
  expect(held()).toEqual([]);
});

it('keeps nothing of a fetch that failed', async () => {
  const { cache, held } = cacheOfTwo();
  await expect(cache.pathOf('flaky')).rejects.toThrow('dropped');
  expect(held()).toEqual([]);
  await cache.pathOf('flaky');
  expect(held()).toEqual(['flaky']);
});
