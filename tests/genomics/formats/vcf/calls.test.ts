import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCalls } from '../../../../src/genomics/formats/vcf/calls.js';
import { callsHeader, formatCall } from '../../../../src/genomics/formats/vcf/write-calls.js';
import { runProgram } from '../../../../src/pipeline/programs/run.js';
import { hasSharedData, sharedData } from '../../../support/files.js';
import { collect, source } from '../../../support/text-files.js';

const COLUMNS = '#CHROM POS ID REF ALT QUAL FILTER INFO';
const tabbed = (text) => text.replaceAll(' ', '\t');
const read = (text, options) => collect(readCalls(source(text, 'calls.vcf'), options));
const callsOf = (record, meta = '') =>
  read(`##fileformat=VCFv4.2\n${meta}${tabbed(`${COLUMNS} FORMAT S\n${record}\n`)}`);

describe('readCalls', () => {
  it.each([
    [
      "Strelka2's somatic counts",
      '1 5 . A T . PASS . DP:AU:TU 50:40,41:10,12',
      [{ allele_depth: 10, ab: 0.2, hz: null }],
    ],
    [
      'a half-called genotype',
      '1 5 . A T . . . GT:AD ./1:.,8',
      [{ allele_depth: 8, read_depth: null, ab: null, hz: null }],
    ],
    [
      'three copies, one not called',
      '1 5 . A T . . . GT 0/1/.',
      [{ hz: 'het', allele_depth: null, read_depth: null }],
    ],
    [
      'a depth of -1',
      '1 5 . A T . . . GT:DP:AD 1/1:-1:-1,-1',
      [{ hz: 'hom', allele_depth: null, read_depth: null }],
    ],
    [
      'a spanning deletion',
      '1 5 . A *,G . . . GT:AD 1/2:1,9,10',
      [{ alt: 'G', allele_depth: 10, read_depth: 20, hz: 'het' }],
    ],
    ['a haploid call', 'chrX 5 . A T . . . GT 1', [{ hz: 'hemi' }]],
    [
      'two alleles',
      '1 5 . A T,G . . . GT:AD:DP 1|2:0,4,6:10',
      [
        { alt: 'T', ab: 0.4, phase: '1:0:1' },
        { alt: 'G', ab: 0.6, phase: '1:0:2' },
      ],
    ],
    ['an allele that only others carry', '1 5 . A T,G . . . GT 0/2', [{ alt: 'G' }]],
    ['no call', '1 5 . A T . . . GT:DP ./.:3', []],
    ["a gVCF's reference block", '1 5 . A <NON_REF> . . END=90 GT 0/0', []],
    ['a symbolic deletion', '1 5 . A <DEL> . . SVLEN=-400 GT 0/1', [{ alt: '<DEL>', end: 405 }]],
    ['a breakend', '1 5 . A A[chr2:77[ . . . GT 0/1', [{ alt: 'A[chr2:77[', end: null }]],
    ['heteroplasmy', 'chrM 5 . A T . . . GT:AD 1:70,30', [{ hz: 'heteroplasmic' }]],
    [
      "the sample's own filter",
      '1 5 . a t 3,5 PASS . GT:FT 0/1:LowGQ;LowDP',
      [{ ref: 'A', alt: 'T', qual: 3.5, filter: 'LowGQ&LowDP' }],
    ],
    ["VarScan's depths", '1 5 . A T . . . GT:DP:RD:AD:FREQ 0/1:20:15:5:25%', [{ allele_depth: 5, ab: 0.25 }]],
  ])('reads %s', async (_, record, expected) => expect(await callsOf(record)).toMatchObject(expected));

  it('names a caller only where the header does', async () => {
    const record = '1 5 . A T . . . GT 0/1';
    expect(await callsOf(record, '##source=SelectVariants\n')).toMatchObject([
      { callers: null, evidence: [] },
    ]);
    expect(await callsOf(record, '##source=Mutect2\n')).toMatchObject([{ callers: 'mutect2', hz: null }]);
  });

  it('takes the tumour of a pair, and otherwise asks', async () => {
    const pair = (names) => tabbed(`${COLUMNS} FORMAT ${names}\n1 5 . A T . . DP=99 GT 0/0 0/1\n`);
    expect(await read(pair('NORMAL TUMOR'))).toMatchObject([{ read_depth: null }]);
    expect(await read(pair('a b'), { column: 'a' })).toEqual([]);
    await expect(read(pair('a b'))).rejects.toThrow('holds several samples (a, b)');
    await expect(read(pair('a b'), { column: 'c' })).rejects.toThrow('has no sample “c”');
  });

  it('reads a file that was saved by hand or by a spreadsheet', async () => {
    const clean = await callsOf('1 5 . A T,G 9 PASS . GT:AD 1/2:0,4,6');
    const header = `${COLUMNS} FORMAT S`;
    const saved = `My calls\t\t\r\n"##a=<b,c=""d"">"\t\t\r\n${tabbed(`${header}\r\n\t\t\r\n1 5 . A "T,G" 9 PASS . GT:AD "1/2:0,4,6"`)}\t\r\n`;
    expect(await read(saved)).toEqual(clean);
    expect(await read(`${header.toLowerCase()}\n1  5 . A T,G 9 PASS . GT:AD 1/2:0,4,6`)).toEqual(clean);
  });

  it.each([
    ['1 5 . A T . . . GT', 'line 3: the number of columns is 9'],
    ['1 x . A T . . . GT 0/1', '“x” is not a valid POS'],
    ['1 5 . - T . . . GT 0/1', '“-” is not a valid REF'],
    ['1 5 . A T . . . GT 0/2', '“0/2” is not a valid GT'],
    ['1 5 . A T . . . GT 01.Jan', 'is not a valid GT'],
    [`${COLUMNS} FORMAT T`, 'a second header'],
  ])('refuses %s', (record, text) => expect(callsOf(record)).rejects.toThrow(text));

  it('answers any damaged record with calls or a message', () => {
    const cells = '1 5 . A T,G 9 PASS END=7 GT:AD:DP 1/2:0,4,6:9'.split(' ');
    const damage = fc.string({ unit: fc.constantFrom(...'01.,:/|<>*-A"%e'), maxLength: 6 });
    return fc.assert(
      fc.asyncProperty(fc.nat(9), damage, async (at, text) => {
        const calls = await callsOf(cells.with(at, text).join(' ')).catch(
          (error) => (expect(error.kind).toBe('input'), []),
        );
        for (const call of calls) expect(Object.values(call).filter(Number.isNaN)).toEqual([]);
      }),
    );
  });
});

describe('formatCall', () => {
  const orNull = (arbitrary) => fc.option(arbitrary, { freq: 3 });
  const word = fc.string({ unit: fc.constantFrom(...'ab:;=,|% я'), minLength: 1, maxLength: 5 });
  const figures = {
    qual: orNull(fc.nat(900)),
    read_depth: orNull(fc.nat(99)),
    allele_depth: orNull(fc.nat(99)),
    ab: orNull(fc.nat(8).map((n) => n / 8)),
  };
  const record = (fields) => fc.record(fields, { noNullPrototype: true });
  const call = record({
    chrom: fc.constant('chrM'),
    pos: fc.integer({ min: 1, max: 99 }),
    ref: fc.constant('A'),
    alt: fc.constantFrom('T', 'AC'),
    end: fc.constant(null),
    ...figures,
    hz: orNull(fc.constantFrom('het', 'hom', 'hemi', 'heteroplasmic', 'homoplasmic')),
    filter: orNull(fc.constantFrom('PASS', 'a&b')),
    flags: orNull(word),
    callers: orNull(fc.constantFrom('bcftools', 'bcftools&freebayes')),
    phase: orNull(fc.oneof(word, fc.constant('chrM:7:2'))),
    evidence: fc.array(record({ caller: word, ...figures }), { maxLength: 2 }),
  });

  it('writes what readCalls reads back whole, and bcftools accepts without a warning', async () => {
    const calls = fc.sample(call, 300);
    const header = callsHeader({
      sample: 'a\tb\n',
      contigs: [{ name: 'chrM', length: 200 }],
      filters: { a: 'A "b"', b: 'B' },
    });
    const file = source(header + calls.map((each) => formatCall(each)).join(''));
    expect(await collect(readCalls(file))).toEqual(calls);
    const warnings = [];
    const rewritten = await runProgram(['bcftools', 'view', file.path], {
      onStderr: (_, text) => warnings.push(text.trim()),
    });
    expect(warnings.join('')).toBe('');
    expect(await read(rewritten)).toEqual(calls);
  });
});

describe.runIf(hasSharedData)('readCalls on real files', () => {
  const files = hasSharedData
    ? readdirSync(sharedData('vcf')).filter((name) => /^(gatk|bcftools|strelka2.trio|freebayes.m)/.test(name))
    : [];

  it.each(files)('finds in %s the alleles that bcftools says the last sample has', async (name) => {
    const path = sharedData('vcf', name);
    const column = (await runProgram(['bcftools', 'query', '-l', path])).trim().split('\n').at(-1);
    const table = await runProgram(['bcftools', 'query', '-s', column, '-f', '%POS %REF[ %TGT]\n', path]);
    const expected = table
      .trim()
      .split('\n')
      .flatMap((line) => {
        const [pos, ref, genotype] = line.split(' ');
        const carried = new Set(
          genotype.split(/[/|]/).filter((alt) => alt !== ref && /^[ACGTN]+$/.test(alt)),
        );
        return [...carried].map((alt) => `${pos} ${alt}`);
      });
    const calls = await collect(readCalls({ path, name }, { column }));
    expect(expected.length).toBeGreaterThan(0);
    expect(calls.map(({ pos, alt }) => `${pos} ${alt}`).sort()).toEqual(expected.sort());
  });
});
