import { expect, it } from 'vitest';
import { Reconciliation } from '../../src/genomics/breakpoints/reconcile.js';
import { genomeOf } from '../../src/genomics/genome.js';
import { Random } from '../../src/genomics/synthetic/random.js';

const random = new Random(5);
const chr1 = random.bases(2000);
const inserted = random.bases(25);
const pos = 1000;
const small = { chrom: 'chr1', pos, ref: chr1[pos - 1], alt: chr1[pos - 1] + inserted, filter: 'PASS' };
const clipped = inserted + chr1.slice(pos, pos + 2);

function isSpelt(bases) {
  const sightings = [{ end: { chrom: 'chr1', position: pos, keeps: 'left' }, bases }];
  const event = { type: 'INS', chrom: 'chr1', start: pos, end: pos, links: [{ sightings }] };
  const large = { event, call: { ...small, alt: '<INS>' } };
  return new Reconciliation([large], [small], genomeOf({ chr1 })).unspelt.length === 0;
}

it('lets a small call stand for an insertion, whichever clipped base is unknown or wrong', () => {
  for (const [at, base] of [...clipped].entries())
    for (const other of ['N', random.otherBase(base)])
      expect(isSpelt(clipped.slice(0, at) + other + clipped.slice(at + 1))).toBe(true);
});

it('keeps the event where the reads go on with other bases', () => {
  expect(isSpelt(random.bases(27))).toBe(false);
  expect(isSpelt(inserted + random.bases(30))).toBe(false);
  expect(isSpelt('N'.repeat(27))).toBe(false);
});
