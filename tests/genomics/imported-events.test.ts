// Large events as other programs write them, against a truth, and in relatives.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { inspectFile } from '../../src/genomics/formats/inspect.js';
import { eventGenotype } from '../../src/genomics/inheritance/event-genotype.js';
import { openGenome } from '../../src/genomics/genome.js';
import { placeCalls } from '../../src/pipeline/import/place-calls.js';
import { validateCalls } from '../../src/pipeline/validation/validate.js';
import { FASTA, vcf } from '../support/annotation.js';
import { hasSharedData, scratch, scratchFile, sharedData } from '../support/files.js';
import { EVENT_FASTA } from '../support/large-events.js';

const fasta = scratchFile('events.fa', FASTA + EVENT_FASTA);
const bases = (from, to) => EVENT_FASTA.split('\n')[1].slice(from - 1, to);
const source = (name, text) => ({ name, path: scratchFile(name, text) });
const callsFile = (...records) => source('events.vcf', vcf(records, { samples: 'S' }));

async function imported(...records) {
  const genome = await openGenome(fasta, { home: scratch() });
  const calls = [];
  for await (const batch of placeCalls(callsFile(...records), genome, { warn() {} })) calls.push(...batch);
  genome.close();
  return calls;
}

describe('import', () => {
  const ends = async (...records) =>
    (await imported(...records)).map(({ chrom, pos, alt }) => `${chrom}:${pos} ${alt}`);

  it.each([
    ['N[CHR1:20[', 'N[chr1:20[', ']chr3:500]X'],
    ['N]1:20]', 'N]chr1:20]', 'X]chr3:500]'],
    ['[chr1:20[N', '[chr1:20[N', '[chr3:500[X'],
    [']chr1:20]N', ']chr1:20]N', 'X[chr3:500['],
  ])('adds the other end of %s', async (alt, own, mate) => {
    const [first, second] = await imported(`chr3 500 . N ${alt} . PASS SVTYPE=BND GT 0/1`);
    expect([first.alt, second.chrom, second.pos, second.alt]).toEqual([
      own,
      'chr1',
      20,
      mate.replace('X', second.ref),
    ]);
  });

  it('adds none where the file has both', async () => {
    const records = [
      'chr3 500 . N N[chr3:9000[ . PASS . GT 0/1',
      'chr3 9003 . N ]chr3:503]N . PASS . GT 0/1',
    ];
    expect(await ends(...records)).toHaveLength(2);
  });

  it('does not take an END on another contig for a length', async () => {
    expect(await ends('chr3 500 . N <TRA> . PASS CHR2=chr1;END=20;CT=3to3 GT 0/1')).toEqual([
      'chr3:500 N]chr1:20]',
      expect.stringMatching(/^chr1:20 .]chr3:500]$/),
    ]);
  });

  it('keeps uncertain ends, and takes a long spelt deletion as an event', async () => {
    expect(
      await imported(
        'chr3 500 . N <DEL> . PASS IMPRECISE;END=900;CIPOS=-50,50;CIEND=.,70 GT 0/1',
        `chr3 1000 . ${bases(1000, 3000)} ${bases(1000, 1000)} . PASS SVTYPE=DEL GT 0/1`,
        `chr3 4000 . ${bases(4000, 4070)} ${bases(4000, 4000)} . PASS SVTYPE=DEL GT 0/1`,
      ),
    ).toMatchObject([
      { pos: 500, end: 900, outer_start: 451, outer_end: 970 },
      { alt: '<DEL>', end: 3000 },
      { alt: bases(4000, 4000), end: null },
    ]);
  });
});

it.runIf(hasSharedData)("inspect counts the events of each caller's file", async () => {
  const [, ...rows] = readFileSync(sharedData('structural/expected.tsv'), 'utf8').trim().split('\n');
  for (const row of rows) {
    const [name] = row.split('\t');
    const found = await inspectFile({ name, path: sharedData('structural', name) });
    const { build, caller, samples, deletions, duplications, other_sv, repeats } = found;
    expect([name, build, caller, samples, deletions, duplications, other_sv, repeats].join('\t')).toBe(row);
  }
});

describe('validation', () => {
  const event = (type, pos, end, filter = 'PASS', genotype = '0/1') =>
    `chr3 ${pos} . N <${type}> . ${filter} END=${end} GT ${genotype}`;
  const targets = [1000, 3000, 5000, 7000, 9000, 11_000]
    .map((start) => `chr3\t${start}\t${start + 200}\n`)
    .join('');
  const validate = (truth, calls) =>
    validateCalls(
      {
        truth: callsFile(...truth),
        calls: callsFile(...calls),
        regions: [source('t.bed', targets)],
        fasta,
        type: 'germ',
      },
      { home: scratch(), signal: new AbortController().signal, warn() {} },
    );

  it('scores large events by the targets that they share', async () => {
    const { large, discordant } = await validate(
      [
        event('DEL', 100, 2900),
        event('DUP', 2950, 3300),
        event('DEL', 4900, 5300),
        event('DEL', 6900, 7300),
        event('DEL', 9300, 9900),
      ],
      [
        event('DEL', 1000, 1200),
        event('DEL', 3000, 3200),
        event('DEL', 5000, 5200, 'noisy'),
        event('DEL', 7000, 7200, 'PASS', '1/1'),
      ],
    );
    expect(large).toMatchObject({ tp: 1, tp_calls: 1, fn: 3, fp: 2 });
    expect(discordant.map(({ kind, pos, reason }) => `${kind} ${pos} ${reason}`)).toEqual([
      'FN 2950 absent',
      'FN 4900 filtered',
      'FN 6900 genotype',
      'FP 3000 absent',
      'FP 7000 genotype',
    ]);
  });

  it('does not count an event as false by a truth of small variants', async () => {
    const scored = await validate([], [event('DEL', 1000, 1200)]);
    expect([scored.large, scored.skipped]).toEqual([undefined, 1]);
  });
});

describe("a relative's genotype", () => {
  const loss = { chrom: 'chr3', pos: 1000, ref: 'N', alt: '<DEL>', end: 3200 };
  const targets = (ratio, spread) =>
    [1000, 3000].map((start) => ({ start, end: start + 200, ratio, spread, state: 'assessed' }));

  it.each([
    ['the event under other ends', { events: [{ ...loss, pos: 800, hz: 'het', filter: 'PASS' }] }, 'het'],
    [
      'a filtered call',
      { events: [{ ...loss, hz: 'het', filter: 'weak' }], targets: targets(1, 0.1) },
      'unclear',
    ],
    ['a call of a part', { events: [{ ...loss, end: 1200, hz: 'het', filter: 'PASS' }] }, 'unclear'],
    ['even depth', { targets: targets(1.02, 0.1) }, 'ref'],
    ['lowered depth', { targets: targets(0.75, 0.05), breakpointDepth: 90 }, 'unclear'],
    ['noisy depth', { targets: targets(1, 0.3) }, 'no_call'],
    ['many reads at the breakpoint', { breakpointDepth: 90 }, 'ref'],
    ['few reads there', { breakpointDepth: 12 }, 'no_call'],
  ])('with %s is %j', (_, evidence, genotype) => {
    expect(eventGenotype(loss, { events: [], targets: [], breakpointDepth: 0, ...evidence })).toBe(genotype);
  });
});
