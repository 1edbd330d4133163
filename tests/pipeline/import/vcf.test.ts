import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readCalls } from '../../../src/genomics/formats/vcf/calls.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { analyse } from '../../../src/pipeline/analyse.js';
import { placeCalls } from '../../../src/pipeline/import/place-calls.js';
import { importVcf } from '../../../src/pipeline/import/vcf.js';
import { scratch, scratchFile } from '../../support/files.js';
import { contextIn, inputFile, jobOf } from '../../support/jobs.js';
import { collect, source } from '../../support/text-files.js';

const fasta = scratchFile('genome.fa', `>chr1\nGATTCAAAAAGTC${'ACGT'.repeat(20)}\n>chrM\nGATTACA\n`);
const bed = scratchFile('panel.bed', 'chr1\t0\t50\n');
const vcfOf = (records, meta = '') =>
  `##fileformat=VCFv4.2\n${meta}${['#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT S', ...records].join('\n').replaceAll(' ', '\t')}\n`;
const fillers = Array.from({ length: 12 }, (_, index) => `1 ${14 + 4 * index} . A G 30 PASS . GT 0/1`);

async function imported(records) {
  const file = await inputFile(scratchFile('my calls.vcf', vcfOf(records, '##source=HaplotypeCaller\n')));
  const context = contextIn(scratch());
  const { qc } = await analyse(
    await jobOf({ fasta, bed, reads: { kind: 'vcf', file, column: null } }),
    context,
  );
  const path = join(context.resultFolder, 'calls.vcf.gz');
  expect(existsSync(`${path}.tbi`)).toBe(true);
  return { qc, log: context.lines.join('\n'), calls: await collect(readCalls({ path, name: path })) };
}

describe('importing a VCF', () => {
  it('normalises, sorts and merges the calls, and keeps the awkward ones', async () => {
    const { calls, qc, log } = await imported([
      'MT 2 . A G 9 . . GT:AD 1:1,99',
      '1 9 . AA A 10 Low<5 . GT 0/1',
      '1 7 . A C,T 30 q=1;odd . GT 1/2',
      '1 6 . AA A 50 PASS . GT 0/1',
      '1 2 . A <DEL> . PASS END=40 GT 0/1',
      '1 2 . A <DEL> . PASS END=60 GT 0/1',
      '1 3 . C G . PASS . GT 1/1',
      'chrUn_decoy 3 . C G . PASS . GT 1/1',
      ...fillers,
    ]);
    expect(calls.filter(({ pos }) => pos < 14)).toMatchObject([
      { chrom: 'chr1', pos: 2, alt: '<DEL>' },
      { pos: 2, alt: '<DEL>' },
      { pos: 3, flags: 'ref_mismatch' },
      { pos: 5, ref: 'CA', alt: 'C', qual: 50, filter: 'PASS', callers: 'gatk' },
      { pos: 7, alt: 'C', filter: 'q_1&odd' },
      { pos: 7, alt: 'T' },
      { chrom: 'chrM', hz: 'homoplasmic' },
    ]);
    expect(log).toMatch(/chrUn_decoy, were left out: 1[^]*REF differs from the reference: 1/);
    expect(qc).toMatchObject({
      verdict: null,
      mean_dp: null,
      vcf_stats: { total_records: 19, callers: { gatk: 19 }, snp: 16, indel: 1, other: 2 },
    });
  });

  it.each([
    ['somat', 'germline'],
    ['germ', 'PASS'],
  ])("gives the normal's variant in a %s analysis the filter %s", async (type, filter) => {
    const text = vcfOf(['1 1 . G A . PASS . GT 0/1 0/1', '1 2 . A C . PASS . GT 0/0 0/1']);
    const file = await inputFile(scratchFile('pair.vcf', text.replace('FORMAT\tS', 'FORMAT\tNORMAL\tTUMOR')));
    const context = contextIn(scratch());
    await importVcf(await jobOf({ fasta, bed, type, reads: { kind: 'vcf', file, column: null } }), context);
    const path = join(context.resultFolder, 'calls.vcf.gz');
    expect(await collect(readCalls({ path, name: path }))).toMatchObject([
      { flags: 'in_normal', filter },
      { flags: null, filter: 'PASS' },
    ]);
  });

  it('takes a file without calls', async () => expect((await imported([])).calls).toEqual([]));

  it.each([
    [
      'other bases',
      ['1 1 . A T . . . GT 0/1', '1 2 . A T . . . GT 0/1'],
      'REF differs from the reference in 1 of 2 variants, first on line 4',
    ],
    ['a chromosome that the reference lacks', [...fillers, '2 1 . A T . . . GT 0/1'], 'no contig “2”'],
    ['only unknown contigs', ['scaffold 1 . A T . . . GT 0/1'], 'no contig “scaffold”'],
    ['a position past the end', ['1 999 . A T . . . GT 0/1'], 'past the end of chr1'],
  ])('refuses %s', (_, records, text) => expect(imported(records)).rejects.toThrow(text));

  it('refuses GRCh37 on a GRCh38 reference by name', async () => {
    const grch38 = { ...genomeOf({}), contigs: [{ name: 'chr17', length: 83_257_441 }] };
    for (const meta of ['##contig=<ID=17,length=81195210>\n', '##reference=/data/ucsc.hg19.fasta\n'])
      await expect(collect(placeCalls(source(vcfOf([], meta)), grch38, {}))).rejects.toThrow(
        'was called on GRCh37, but the reference is GRCh38',
      );
  });
});
