import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FASTA, GFF, vcf } from '../support/annotation.js';
import { varya } from '../support/cli.js';
import { hasSharedData, scratch, scratchFile, sharedData } from '../support/files.js';

const home = scratch();
const files = ['--reference', scratchFile('геном 1.fa', FASTA), '--genes', scratchFile('genes.gff3', GFF)];
const annotate = (input: string, ...args: string[]) =>
  varya(['annotate', '-', ...files, ...args], { home, input });

function rowsOf(tsv: string) {
  const [header, ...lines] = tsv
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line.split('\t'));
  for (const cells of lines) expect(cells).toHaveLength(header.length);
  return lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

describe('varya annotate', () => {
  it('reads a pipe and writes a row for each allele and transcript', async () => {
    const { stdout } = await annotate(
      vcf(['1 23 =1+1 AA A,* . . .', '1 20 two C T . . .']),
      '--transcripts',
      'all',
    );
    expect(rowsOf(stdout)).toMatchObject([
      {
        id: "'=1+1",
        chrom: '1',
        pos: '21',
        ref: 'TA',
        alt: 'T',
        gene: 'ALPHA',
        cdna: 'c.9del',
        func: 'frameshift_variant',
      },
      { pos: '21', transcript: 'NR_2.1', cdna: 'n.14del', protein: '' },
      { id: 'two', protein: 'p.Ala2Val' },
      { id: 'two', cdna: 'n.10C>T' },
    ]);
  });

  it('keeps a VCF as it was, and replaces its own fields when run again', async () => {
    const header = [
      '##INFO=<ID=DP,Number=1,Type=Integer,Description="">',
      '##FORMAT=<ID=GT,Number=1,Type=String,Description="">',
    ];
    const once = await annotate(
      vcf(['1 20 a C T 5 PASS DP=3 GT 0/1 1/1', '1 21 . T . . . . GT 0/0 0/0'], { header, samples: 'A B' }),
      '--format',
      'vcf',
    );
    expect(once.stdout).toMatch(
      /^1\t20\ta\tC\tT\t5\tPASS\tDP=3;ANN=T\|missense_variant[^\t,]+\tGT\t0\/1\t1\/1\n1\t21\t/m,
    );
    expect((await annotate(once.stdout, '--format', 'vcf')).stdout).toBe(once.stdout);
    expect(execFileSync('bcftools', ['view', '-Ou'], { input: once.stdout }).length).toBeGreaterThan(0);
  });

  it('keeps and reports the few alleles that do not fit the genome', async () => {
    const records = ['1 20 . C T . . .', '1 21 . G A . . .', '1 22 . A G . . .', 'HLA-A 5 . A G . . .'];
    const { stdout, stderr, exitCode } = await annotate(vcf(records), '--json');
    expect(JSON.parse(stdout).map((row) => row.warnings)).toEqual([
      null,
      'ref_mismatch',
      null,
      'unknown_contig',
    ]);
    expect(stderr).toContain('1 reference allele does not match the genome (1:21 G ≠ T)');
    expect(exitCode).toBe(0);
  });

  it.each([
    [
      vcf(['1 20 . G T . . .', '1 21 . G A . . .', '1 22 . G A . . .'], { header: ['##reference=hg19'] }),
      /3 of 3 .* probably on GRCh37/,
    ],
    [vcf(['1 20 . C T . . .', '1 21 . T', '1 22 . A G . . .']), /line 4/],
  ])('stops on bad input %# and leaves an earlier output as it was', async (input, message) => {
    const folder = scratch();
    const output = scratchFile('out.tsv', 'earlier', folder);
    const { stderr, exitCode } = await annotate(input, '-o', output);
    expect([exitCode, readdirSync(folder), readFileSync(output, 'utf8')]).toEqual([
      2,
      ['out.tsv'],
      'earlier',
    ]);
    expect(stderr).toMatch(message);
  });

  it('does not write over its input', async () => {
    const input = scratchFile('calls.vcf', vcf([]));
    expect((await varya(['annotate', input, ...files, '-o', input], { home })).exitCode).toBe(2);
  });
});

describe('varya reference', () => {
  it('adds, lists, uses and removes a reference, and never touches its files', async () => {
    const [own, folder] = [scratch(), scratch()];
    const run = (...args: string[]) => varya(args, { home: own });
    expect((await run('resolve', 'rs5')).stderr).toContain('varya reference fetch GRCh38');
    const [fasta, genes] = [scratchFile('tiny.fa', FASTA, folder), scratchFile('genes.gff3', GFF, folder)];
    const scores = scratchFile('scores.bed', 'chr1\t0\t50\t7\n', folder);
    const added = await run(
      'reference',
      'add',
      'Tiny',
      '--fasta',
      fasta,
      '--genes',
      genes,
      '--custom',
      scores,
      '--column',
      'depth:integer:4',
    );
    expect(added.exitCode).toBe(0);

    const [listed] = JSON.parse((await run('reference', 'list', '--json')).stdout);
    expect(listed.parts.map(({ part }) => part)).toEqual(['genome', 'custom-depth', 'genes']);
    const resolved = await run('resolve', 'ALPHA c.5C>T', 'nonsense', '--json');
    expect([resolved.exitCode, JSON.parse(resolved.stdout)]).toMatchObject([
      3,
      [{ key: '1-20-C-T', extra: { depth: 7 } }],
    ]);

    expect((await run('reference', 'remove', 'tiny')).exitCode).toBe(2);
    expect((await run('reference', 'remove', 'tiny', '--yes')).exitCode).toBe(0);
    expect((await run('reference', 'list', '--json')).stdout).toBe('[]');
    expect(readdirSync(folder)).toEqual(['genes.gff3', 'scores.bed', 'tiny.fa']);
  }, 60_000);
});

describe.runIf(hasSharedData)('on real data', () => {
  const data = (name: string) => sharedData('annotation', name);
  const real = [
    '--reference',
    data('GRCh38.mini.fa.gz'),
    '--genes',
    data('genes.mane.gff3'),
    '--clinvar',
    data('clinvar.vcf.gz'),
  ];

  it('agrees with ClinVar, BRCA Exchange and VEP', async () => {
    const output = join(scratch(), 'out.tsv');
    await varya(['annotate', data('oracle.vcf.gz'), ...real, '--transcripts', 'all', '-o', output], { home });
    const score = JSON.parse(execFileSync(data('score'), [output]).toString());
    expect(score.cdna).toBeGreaterThanOrEqual(0.999);
    expect(score.protein).toBeGreaterThanOrEqual(0.995);
    expect(score.consequence).toBeGreaterThanOrEqual(0.995);
  }, 60_000);

  it('resolves five spellings of one BRCA1 deletion to one key', async () => {
    const spellings = [
      'NM_007294.4:c.68_69del',
      'BRCA1 c.68_69delAG',
      'rs80357914',
      '17-43124027-ACT-A',
      'chr17:43124027 ACT>A',
    ];
    const rows = JSON.parse((await varya(['resolve', ...spellings, ...real, '--json'], { home })).stdout);
    const deletion = rows.filter(({ key }) => key === '17-43124027-ACT-A');
    expect(deletion.map(({ query }) => query)).toEqual(spellings);
    expect(deletion[0]).toMatchObject({
      protein: 'p.Glu23ValfsTer17',
      hgvs_g: 'NC_000017.11:g.43124030_43124031del',
      clinvar_CLNSIG: 'Pathogenic',
    });
  });
});
