import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { beforeAll, expect, it } from 'vitest';
import { BamRead, FLAG, locateRecords } from '../../../src/genomics/formats/bam.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { FamilyMerger } from '../../../src/genomics/umi/families.js';
import { KEY_TAG, KeyWriter } from '../../../src/genomics/umi/family-key.js';
import { streamPipe } from '../../../src/pipeline/programs/run.js';

const BASES = new Random(1).bases(60);
const other = BASES[30] === 'A' ? 'C' : 'A';
const CHANGED = BASES.slice(0, 30) + other + BASES.slice(31);
const DELETED = { bases: BASES.slice(0, 30) + BASES.slice(32), cigar: '30M2D28M' };

interface Copy {
  bases?: string;
  cigar?: string;
  /** Of the base at 30; the others have 37. */
  quality?: number;
  isBottom?: boolean;
  umi?: string;
}
const times = (count: number, copy: Copy = {}): Copy[] => Array(count).fill(copy);

/** The copies of one molecule each. Both mates read all of it. */
const FAMILIES = {
  single: times(1),
  agreeing: times(2),
  poor: times(6, { bases: CHANGED, quality: 11 }),
  misread: [{ bases: CHANGED, quality: 11 }, ...times(2)],
  outvoted: [{ bases: CHANGED }, ...times(15)],
  earlyError: [...times(2, { bases: CHANGED }), {}],
  tied: [{ bases: CHANGED }, {}],
  duplex: [{ bases: CHANGED }, { bases: CHANGED, isBottom: true }],
  damaged: [...times(5, { bases: CHANGED }), { isBottom: true }],
  slipped: [DELETED, ...times(4)],
  deleted: [{}, ...times(4, DELETED)],
  gapInDoubt: [DELETED, {}],
  gapOnOneStrand: [...times(5, DELETED), { isBottom: true }],
  clipped: [{ cigar: '3S57M' }, {}],
  unread: [{ umi: 'NC-GT' }, { umi: 'GN-AC', isBottom: true }, {}],
  large: times(300),
} satisfies Record<string, Copy[]>;

function samOf(family: string, start: number, copies: Copy[]): string[] {
  return copies.flatMap(({ bases = BASES, cigar = '60M', quality = 37, isBottom, umi }, at) => {
    const qualities = 'F'.repeat(30) + String.fromCharCode(33 + quality) + 'F'.repeat(bases.length - 31);
    const position = start + Number(/^(\d+)S/.exec(cigar)?.[1] ?? 0);
    const tag = `RX:Z:${umi ?? (isBottom ? 'GT-AC' : 'AC-GT')}`;
    return (isBottom ? [83, 163] : [99, 147]).map((flags) =>
      [`${family}:${at}`, flags, 'c', position, 60, cigar, '=', position, 0, bases, qualities, tag].join(
        '\t',
      ),
    );
  });
}

function readAt(bytes: Buffer, at = 0): BamRead {
  const read = new BamRead();
  read.moveTo({ bytes, view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) }, at);
  return read;
}

const merged: BamRead[] = [];
beforeAll(async () => {
  const lines = Object.entries(FAMILIES).flatMap(([name, copies], at) => samOf(name, 100 * (at + 1), copies));
  const input = ['@SQ\tSN:c\tLN:10000', ...lines, ''].join('\n');
  const bam = gunzipSync(await buffer(streamPipe([['samtools', 'view', '-u', '-']], { input })));
  const keyed: BamRead[] = [];
  const writer = new KeyWriter(true, 'reads', (record) => keyed.push(readAt(record)));
  locateRecords(bam, (_, at) => writer.add(readAt(bam, at)));
  writer.finish();
  const merger = new FamilyMerger((record) => merged.push(readAt(record)));
  const keyOf = (read: BamRead) => read.textTag(KEY_TAG)!;
  for (const read of keyed.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))) merger.add(read);
  merger.finish();
});

const readsOf = (family: keyof typeof FAMILIES) =>
  merged.filter((read) => read.name().startsWith(`${family}:`));
const forward = (family: keyof typeof FAMILIES) =>
  readsOf(family).find(({ flags }) => !(flags & FLAG.reverse))!;

it('leaves one pair for each molecule, which says how many reads of each strand it stands for', () => {
  expect(merged).toHaveLength(2 * Object.keys(FAMILIES).length);
  const sizes = (['single', 'damaged', 'clipped', 'unread', 'large'] as const).map((family) =>
    ['cD', 'aD', 'bD'].map((tag) => forward(family).countTag(tag)).join(),
  );
  expect(sizes).toEqual(['1,1,0', '6,5,1', '2,2,0', '3,2,1', '300,300,0']);
  expect(merged.filter((read) => read.textTag(KEY_TAG))).toEqual([]);
});

it.each([
  ['single', BASES[30], 37],
  ['agreeing', BASES[30], 50],
  ['poor', other, 15],
  ['misread', BASES[30], 50],
  ['outvoted', BASES[30], 50],
  ['earlyError', other, 13],
  ['tied', 'N', 2],
  ['duplex', other, 60],
  ['damaged', 'N', 2],
] as const)('gives a base of the family "%s" the quality of its evidence', (family, base, quality) => {
  for (const read of readsOf(family)) expect([read.letter(30), read.quality(30)]).toEqual([base, quality]);
});

it.each([
  ['slipped', BASES],
  ['deleted', DELETED.bases],
] as const)('follows most reads of "%s" through a gap, at full quality', (family, bases) => {
  for (const read of readsOf(family)) {
    expect(read.text(0, read.length)).toBe(bases);
    expect([read.end - read.start, read.quality(5), read.quality(50)]).toEqual([60, 50, 50]);
  }
});

it.each(['gapInDoubt', 'gapOnOneStrand'] as const)('says nothing past the gap of "%s"', (family) => {
  const read = forward(family);
  expect(read.text(0, 30)).toBe(BASES.slice(0, 30));
  expect(read.text(33, read.length)).toMatch(/^N+$/);
});
