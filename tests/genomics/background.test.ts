import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { backgroundOf, explainsCall } from '../../src/genomics/background/level.js';
import { distinctPeople } from '../../src/pipeline/tumour/references.js';
import { scratch, scratchFile } from '../support/files.js';

/** People read 1,000 deep, by their reads with the allele. */
const people = (...reads: number[]) => reads.map((count) => ({ reads: count, depth: 1000 }));
const explains = (normals, tumours, reads: number, isKnownDriver = false) =>
  explainsCall(backgroundOf(normals, tumours)!, { reads, depth: 1000 }, isKnownDriver);

describe('from normals', () => {
  const noisy = people(18, 25, 20, 17);

  it('explains a call at their level, and not one well above it', () => {
    expect(backgroundOf(noisy, [])).toMatchObject({ level: 0.02, seenIn: 4, people: 4, noiseIn: 'normals' });
    expect([15, 35, 70].map((reads) => explains(noisy, [], reads))).toEqual([true, true, false]);
  });

  it('is unknown, and not zero, with too few people or too few reads', () => {
    expect(backgroundOf(people(20, 20), people(20, 20, 20, 20))).toBeNull();
    expect(
      backgroundOf(
        noisy.map(() => ({ reads: 0, depth: 5 })),
        [],
      ),
    ).toBeNull();
  });

  it('takes no carrier of a common variant for noise', () => {
    expect(backgroundOf(people(500, 480, 1000, 510, 0, 1, 0), [])).toMatchObject({
      people: 3,
      noiseIn: null,
    });
    expect(backgroundOf(people(500, 480, 1000, 510), [])).toBeNull();
  });

  it("leaves out one person's clone of blood cells", () => {
    expect(backgroundOf(people(0, 1, 0, 60), [])).toMatchObject({ people: 3, noiseIn: null });
  });

  it('outweighs any number of tumours', () => {
    expect(explains(people(0, 0, 0), people(20, 20, 20, 20, 20, 20), 20)).toBe(false);
  });
});

describe('from tumours alone', () => {
  const alike = people(18, 25, 20, 17, 22, 150);

  it('explains what all of them have alike, beside one that truly has it', () => {
    expect(explains([], alike, 20)).toBe(true);
    expect(explains([], alike, 150)).toBe(false);
  });

  it.each([
    ['in most of them', people(30, 28, 35, 31, 33, 0, 1)],
    ['in all, each at its own fraction', people(8, 15, 22, 40, 55, 70)],
    ['in all, at one high fraction', people(100, 110, 95, 105, 100)],
  ])('never learns a mutation that recurs %s', (_, tumours) => {
    expect(explains([], tumours, 30)).toBe(false);
  });

  it('never learns a known hotspot, nor what one normal lacks', () => {
    expect(explains([], alike, 20, true)).toBe(false);
    expect(explains(people(0), alike, 20)).toBe(false);
  });
});

it("knows the patient's unlinked sample, and another person's second one, by their genotypes", async () => {
  let next = 0;
  function sampleOf(person: number) {
    const folder = scratch();
    const het = Array.from({ length: 20 }, (_, at) => 100_000 * at + person);
    const contigs = { 1: { known: [0, 3_000_000], het, hom: [] } };
    scratchFile('fingerprint.json', JSON.stringify({ assembly: 'GRCh38', tellsKin: true, contigs }), folder);
    scratchFile('counts.bin', new Uint8Array(Uint32Array.of(person, next++).buffer), folder);
    return { find: async (name: string) => join(folder, name), sex: 'unknown', isNormal: false };
  }
  const kept = await distinctPeople(sampleOf(1), [1, 2, 2, 3].map(sampleOf));
  expect(kept.map(({ counts }) => counts[0])).toEqual([2, 3]);
});
