import { describe, expect, it } from 'vitest';
import { assessSample } from '../../src/genomics/copy-number/assess.js';
import { callTable } from '../../src/genomics/copy-number/call-table.js';
import { depthEvents } from '../../src/genomics/copy-number/events.js';
import { readCountTable } from '../../src/genomics/formats/count-table.js';
import { syntheticCounts } from '../../src/genomics/synthetic/counts.js';
import { scratchFile } from '../support/files.js';

/** 600 targets: 200 on each of 1 and 2, 100 on 21, 80 on X and 20 on Y. Even samples are women. */
const CONTIGS = { 1: 200, 2: 200, 21: 100, X: 80, Y: 20 };
const runWith = (events, more = {}) =>
  syntheticCounts({ seed: 3, contigs: CONTIGS, samples: 16, depth: 400, events, ...more });

function passing(table) {
  const [, ...rows] = callTable(table).rows;
  const at = (chrom, start) =>
    table.targets.findIndex((each) => each.chrom === chrom && each.start === start);
  return rows
    .filter((row) => row[5] === 'PASS')
    .map(([sample, chrom, start, , copies, , , size, , level]) => [
      sample,
      at(chrom, start),
      size,
      copies,
      ...(level ? [level] : []),
    ]);
}

it('calls nothing in a run with no event, whatever the sexes, batches and GC', () => {
  expect(passing(runWith([]))).toEqual([]);
});

it('calls one exon, a homozygous loss, a whole chromosome, and X and Y by sex', () => {
  const events = [
    { sample: 0, first: 10, size: 1, ratio: 0.5 },
    { sample: 1, first: 30, size: 3, ratio: 0 },
    { sample: 2, first: 250, size: 4, ratio: 1.5 },
    { sample: 3, first: 510, size: 2, ratio: 0 },
    { sample: 4, first: 400, size: 100, ratio: 1.5 },
    { sample: 5, first: 520, size: 5, ratio: 2 },
    { sample: 6, first: 530, size: 2, ratio: 0.5 },
    { sample: 7, first: 585, size: 4, ratio: 0 },
  ];
  const copies = [1, 0, 3, 0, 3, 2, 1, 0];
  expect(passing(runWith(events))).toEqual(
    events.map(({ sample, first, size }, at) => [`S${sample}`, first, size, copies[at]]),
  );
});

it('lets no carrier hide another, though a third of the run has the event', () => {
  const carriers = [0, 3, 6, 9, 12];
  const events = carriers.map((sample) => ({ sample, first: 50, size: 3, ratio: 0.5 }));
  expect(passing(runWith(events))).toEqual(carriers.map((sample) => [`S${sample}`, 50, 3, 1]));
});

it('gives the level of a mosaic', () => {
  expect(passing(runWith([{ sample: 2, first: 400, size: 100, ratio: 1.2 }]))).toEqual([
    ['S2', 400, expect.closeTo(100, -1), 3, expect.closeTo(0.4, 1)],
  ]);
});

it('does not assess a noisy or an empty sample, nor a run of three', () => {
  const table = runWith([]);
  table.samples[0].counts = table.samples[0].counts.map(
    (count, at) => count * [0.4, 1, 2.2, 0.7, 1.5][(at * at) % 5],
  );
  table.samples[1].counts.fill(0);
  const verdicts = (given) => callTable(given).samples.map(({ verdict }) => verdict);
  expect(verdicts(table).slice(0, 3)).toEqual(['noisy', 'noisy', 'called']);
  expect(passing(table)).toEqual([]);
  expect(verdicts(runWith([], { samples: 3 }))).toEqual(Array(3).fill('too_few_references'));
});

describe('as a finding', () => {
  const { targets, samples } = runWith([{ sample: 0, first: 10, size: 2, ratio: 0.5 }]);
  const bins = targets.map((target, at) => ({
    ...target,
    gene: target.name,
    transcript: null,
    exon: null,
    isHomologous: at === 100,
  }));
  for (const { counts } of samples) counts[90] = 12;
  const { calls, rows } = assessSample(bins, samples[0], samples.slice(1));
  const genome = { bases: () => 'A', contig: () => ({ length: 1e7 }) };
  const eventsWith = (others, given = calls, allBins = bins) =>
    depthEvents(given, { bins: allBins, method: 'zond', genome, others });
  const { start } = bins[10];
  const { end } = bins[11];
  const other = { chrom: '1', ref: 'A', hz: 'het', filter: 'PASS', callers: 'breakpoints', evidence: [] };

  it('does not take the same reads under other names for references', () => {
    const copies = [0, 0, 0, 1, 1, 1].map((at) => ({ ...samples[at] }));
    expect(assessSample(bins, samples[0], copies).summary).toMatchObject({
      verdict: 'too_few_references',
      references: 1,
    });
  });

  it('names the targets where a lost copy could not be seen, and no Y in a woman', () => {
    expect([rows[0].state, rows[90].state, rows[100].state, rows.at(-1).chrom]).toEqual([
      'assessed',
      'uneven',
      'homologous',
      'X',
    ]);
  });

  it('has the bounds that its neighbours leave it', () => {
    expect(eventsWith([]).added).toMatchObject([
      { pos: start, end, outer_start: bins[9].end + 1, outer_end: bins[12].start, hz: 'het', filter: 'PASS' },
    ]);
  });

  it('is one with the breakpoints of the same event, and not with those of another', () => {
    const same = { ...other, alt: '<DEL>', pos: start - 300, end: end + 200 };
    const { added, replaced } = eventsWith([same]);
    expect([added, replaced.get(same)]).toMatchObject([
      [],
      { pos: start - 300, copy_number: 1, callers: 'breakpoints&depth' },
    ]);
    expect(
      eventsWith([
        { ...same, alt: '<DUP>' },
        { ...same, end: bins[20].end },
      ]).added,
    ).toHaveLength(1);
  });

  it('is weakened by heterozygous sites inside it, and filtered on homologous targets', () => {
    const sites = [10, 20, 30].map((offset) => ({
      ...other,
      alt: 'T',
      pos: start + offset,
      read_depth: 100,
      allele_depth: 50,
    }));
    const weak = [{ ...calls[0], evidence: 7 }];
    expect(eventsWith([], weak).added).toMatchObject([{ filter: 'PASS' }]);
    expect(eventsWith(sites, weak).added).toMatchObject([
      { filter: 'low_quality', flags: 'balance_against' },
    ]);
    expect(
      eventsWith(
        [],
        calls,
        bins.map((bin) => ({ ...bin, isHomologous: true })),
      ).added,
    ).toMatchObject([{ filter: 'homologous' }]);
  });
});

describe('a table of counts', () => {
  const read = (text) => readCountTable({ path: scratchFile('counts.tsv', text), name: 'counts.tsv' });
  const HEADER = 'chrom\tstart\tend\tname\tA\tB\n';

  it('reads the same with a title, semicolons, empty rows and another order', async () => {
    const plain = await read(`${HEADER}1\t0\t9\tG\t5\t6\n1\t20\t29\tG\t7\t8\n`);
    expect([...plain.samples[1].counts]).toEqual([6, 8]);
    expect(
      await read('Run 5\r\n\r\nChr;Start;End;Gene;A;B\r\n1;20;29;G;7;8\r\n;;;;;\r\n1;0;9;"G";5;6\r\n'),
    ).toEqual(plain);
    expect(await read('A,end,start,B,chrom,name\n5,9,0,6,1.0,G\n7,29,20,8,1,G\n')).toEqual(plain);
  });

  it.each([
    ['1\t0\t9\tG\t5.5\t6', 'notWhole'],
    ['1\t0\t9\tG\t-1\t6', 'notWhole'],
    ['1\t0\t9\tG\t\t6', 'notWhole'],
    ['1\t0\t9\tG\t5', 'cells'],
    ['n/a\t0\t9\tG\t5\t6', 'notContig'],
    ['1\t9\t9\tG\t5\t6', 'endBeforeStart'],
  ])('refuses %j with its line', async (row, problem) => {
    await expect(read(`${HEADER}${row}\n`)).rejects.toMatchObject({
      key: `copy-number:table.${problem}`,
      params: { file: 'counts.tsv', line: 2 },
    });
  });
});
