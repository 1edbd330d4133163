import { expect, it } from 'vitest';
import { LargeMap } from '../../src/server/platform/database/archive/large-map.js';

it('agrees with a Map, in memory and on disk', () => {
  const [large, plain] = [new LargeMap(50), new Map()];
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  for (let step = 0; step < 4000; step++) {
    const key = `results/я'${below(step < 500 ? 80 : 3000)}`;
    if (below(4) === 0) for (const map of [large, plain]) map.delete(key);
    else for (const map of [large, plain]) map.set(key, step % 7 ? { size: step } : 0);
    expect(large.get(key)).toEqual(plain.get(key));
  }
  expect(plain.size).toBeGreaterThan(1100);
  expect([large.size, [...large.keys()].length]).toEqual([plain.size, plain.size]);
  expect(new Map(large.entries())).toEqual(plain);
  for (const key of large.keys()) large.delete(key);
  expect([...large.entries()]).toEqual([]);
});
