import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { BREAKPOINT_FILTERS } from '../../../src/genomics/breakpoints/event-filters.js';
import { FILTER_MEANINGS, FLAGS } from '../../../src/genomics/calling/call-filters.js';
import { PLOIDY_FILTER } from '../../../src/genomics/calling/ploidy.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { ROOT } from '../../support/files.js';
import { inputFile } from '../../support/jobs.js';
import { laboratory } from '../laboratory.js';

const [READ_BASES, SPACING] = [100, 1000];

interface Placed {
  index: number;
  /** Of the site within the read. */
  offset: number;
  isReverse: boolean;
  isTopStrand: boolean;
}

interface Site {
  /** The reference up to and including the site's base. */
  context?: string;
  alt?: string;
  depth?: number;
  carries(read: Placed): boolean;
  mappingQuality?: number;
  /** Of the reads that lack it, if it is another. */
  othersMappingQuality?: number;
  quality?: string;
  /** Further mismatches on the reads that carry it. */
  strays?: number[];
}

// Direction and strand repeat every four reads, so every fifth read is an unbiased sample.
const everyFifth = ({ index }: Placed) => index % 5 === 0;
const SITES: Record<string, Site> = {
  clean: { carries: everyFifth },
  inherited: { carries: ({ index }) => index % 8 < 4 },
  shallow: { depth: 12, carries: ({ index }) => index < 4 },
  oneDirection: { carries: (read) => everyFifth(read) && read.isReverse },
  atReadEnds: { carries: ({ offset }) => offset < 8 || offset > 91 },
  ambiguous: { carries: ({ index }) => index % 8 < 4, mappingQuality: 0 },
  pseudogene: { carries: everyFifth, strays: [-21, -14, -7, 7, 14, 21] },
  poorBases: { carries: everyFifth, quality: '+' },
  rare: { depth: 1000, carries: ({ index }) => index % 111 === 50 },
  afterRun: {
    context: 'CTTTTTTTTTTTTG',
    alt: 'T',
    carries: ({ index, isReverse }) => index % 25 === 0 && !isReverse,
  },
  damaged: {
    context: 'C',
    alt: 'T',
    depth: 400,
    carries: ({ index, isTopStrand }) => index % 11 === 0 && isTopStrand,
  },
  bothStrands: { context: 'C', alt: 'T', depth: 400, carries: ({ index }) => index % 21 === 0 },
  likelyPlace: { depth: 30, carries: ({ index }) => index % 8 < 4, mappingQuality: 9 },
  amongForeign: { depth: 30, carries: ({ index }) => index % 8 < 4, othersMappingQuality: 0 },
  amongLeaning: { depth: 30, carries: ({ index }) => index % 8 < 6, othersMappingQuality: 15 },
  eitherCopy: { depth: 32, carries: ({ index }) => index % 4 === index % 3, mappingQuality: 0 },
  oneDirectionByChance: { depth: 28, carries: ({ index, isReverse }) => isReverse && index < 22 },
  oneDirectionAtDepth: { depth: 100, carries: ({ index, isReverse }) => isReverse && index < 80 },
};

const random = new Random(3);
const chr1 =
  Object.values(SITES)
    .map(({ context = 'T' }) => random.bases(SPACING - context.length) + context)
    .join('') + random.bases(SPACING);
const positions = Object.fromEntries(Object.keys(SITES).map((name, at) => [name, (at + 1) * SPACING]));
const lab = laboratory({ chr1 }, [{ chrom: 'chr1', start: 0, end: chr1.length }]);

function* samLines() {
  yield `@SQ\tSN:chr1\tLN:${chr1.length}`;
  for (const [
    name,
    {
      alt = 'G',
      depth = 200,
      carries,
      mappingQuality = 60,
      othersMappingQuality = mappingQuality,
      quality = 'I',
      strays = [],
    },
  ] of Object.entries(SITES)) {
    for (let index = 0; index < depth; index++) {
      const read = {
        index,
        offset: (37 * index + 50) % READ_BASES,
        isReverse: index % 2 === 1,
        isTopStrand: index % 4 < 2,
      };
      const start = positions[name] - 1 - read.offset;
      const [bases, qualities] = [[...chr1.slice(start, start + READ_BASES)], [...'I'.repeat(READ_BASES)]];
      if (carries(read)) {
        [bases[read.offset], qualities[read.offset]] = [alt, quality];
        for (const at of strays.map((shift) => read.offset + shift))
          if (bases[at]) bases[at] = bases[at] === 'A' ? 'C' : 'A';
      }
      const flag = 0x1 | (read.isReverse ? 0x10 : 0) | (read.isTopStrand === read.isReverse ? 0x80 : 0x40);
      yield [
        `${name}${index}`,
        flag,
        'chr1',
        start + 1,
        carries(read) ? mappingQuality : othersMappingQuality,
        '100M',
        '*',
        0,
        0,
        bases.join(''),
        qualities.join(''),
      ].join('\t');
    }
  }
  // One mark says that duplicates have been dealt with.
  yield ['marked', 0x400, 'chr1', 1, 60, '4M', '*', 0, 0, 'ACGT', 'IIII'].join('\t');
}

describe.each([
  [
    'somat',
    {
      clean: { filter: 'PASS', flags: null },
      inherited: { filter: 'PASS', flags: 'probable_germline' },
      shallow: { filter: 'PASS', flags: expect.stringContaining('low_depth') },
      oneDirection: { filter: 'strand_bias' },
      atReadEnds: { filter: 'read_position' },
      ambiguous: { filter: 'mapping_quality', callers: 'varya' },
      pseudogene: { filter: 'foreign_reads' },
      rare: { filter: 'low_fraction' },
      afterRun: { filter: expect.stringContaining('after_homopolymer') },
      damaged: { filter: 'ffpe' },
      likelyPlace: { filter: 'mapping_quality' },
      bothStrands: { filter: 'PASS', flags: null },
    },
  ],
  [
    'germ',
    {
      inherited: { filter: 'PASS', hz: 'het', flags: null },
      clean: { filter: 'low_fraction', hz: 'het' },
      ambiguous: { filter: 'mapping_quality' },
      likelyPlace: { filter: 'PASS', hz: 'het', flags: 'uncertain_zygosity&uncertain_place' },
      amongForeign: { filter: 'PASS', hz: 'hom', flags: 'uncertain_zygosity' },
      amongLeaning: { filter: 'PASS', hz: 'hom', flags: 'uncertain_zygosity' },
      eitherCopy: { filter: expect.stringContaining('mapping_quality') },
      oneDirectionByChance: { filter: 'PASS', flags: 'possible_strand_bias' },
      oneDirectionAtDepth: { filter: 'strand_bias' },
      poorBases: { filter: expect.not.stringMatching('PASS') },
    },
  ],
])('doubts in an analysis of type %s', (type, expected) => {
  let calls;
  beforeAll(async () => {
    const file = await inputFile(lab.file('reads.sam', `${[...samLines()].join('\n')}\n`));
    ({ calls } = await lab.analyse({ type, reads: { kind: 'alignment', file } }));
  });

  it.each(Object.entries(expected))('%s', (name, outcome) => {
    expect(calls.find(({ pos }) => pos === positions[name]) ?? { filter: 'absent' }).toMatchObject(outcome);
  });
});

it('has a text for people for every filter and flag', () => {
  const textsOf = (name) => JSON.parse(readFileSync(join(ROOT, `locales/en/${name}.json`), 'utf8'));
  const [{ filter }, { flag }] = [textsOf('calls'), textsOf('terms')];
  // An import has more of each.
  expect(Object.keys(filter)).toEqual(
    expect.arrayContaining(Object.keys({ ...FILTER_MEANINGS, ...BREAKPOINT_FILTERS, ...PLOIDY_FILTER })),
  );
  expect(Object.keys(flag)).toEqual(
    expect.arrayContaining([...Object.keys(FLAGS), 'possible_mosaic', 'unknown_ploidy']),
  );
});
