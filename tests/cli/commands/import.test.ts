import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { genomeOf } from '../../../src/genomics/genome.js';
import { formatFasta, syntheticSequences } from '../../../src/genomics/synthetic/genome.js';
import { population, randomPerson, scatterAlleles } from '../../../src/genomics/synthetic/people.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { varya } from '../../support/cli.js';
import { scratch, scratchFile } from '../../support/files.js';
import { testServer } from '../../support/server.js';
import { vcfFile } from '../../support/vcf.js';

const random = new Random(4);
const sequences = syntheticSequences(
  random,
  Object.fromEntries(Array.from({ length: 22 }, (_, index) => [`chr${index + 1}`, 2000])),
);
const genome = genomeOf(sequences);
const everywhere = genome.contigs.map(({ name, length }) => ({ chrom: name, start: 0, end: length }));
const sites = population(random, scatterAlleles(random, genome, everywhere, { spacing: 60 }));
const [first, second] = [1, 2].map(() => randomPerson(random, sites).variants);
const fasta = scratchFile('genome.fa', formatFasta(sequences));

function jointVcf(people) {
  const genotype = (variants, { chrom, pos }) =>
    ({ 0.5: '0/1', 1: '1/1' })[variants.find((each) => each.chrom === chrom && each.pos === pos)?.fraction] ??
    '0/0';
  const rows = sites.map((site) => [
    site.chrom,
    site.pos,
    '.',
    site.ref,
    site.alt,
    9,
    '.',
    '.',
    'GT',
    ...Object.values(people).map((variants) => genotype(variants, site)),
  ]);
  const header = [...'#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT'.split(' '), ...Object.keys(people)];
  return scratchFile('joint.vcf', `${[header, ...rows].map((cells) => cells.join('\t')).join('\n')}\n`);
}

describe('calls that start from a VCF', async () => {
  const { home, url, services } = await testServer();
  const run = (...args) => varya(args, { home });

  it('are imported sample by sample, past a bad file, and checked against each other', async () => {
    const files = [
      jointVcf({ Анна: first, Boris: second }),
      vcfFile('Again', first),
      scratchFile('broken.vcf', 'text\n'),
    ];
    const { stdout, stderr, exitCode } = await run(
      'import',
      ...files,
      '--project',
      'P',
      '--reference',
      fasta,
      '--json',
    );
    expect(JSON.parse(stdout)).toMatchObject([
      { sample: 'Анна', status: 'done', variants_count: first.length },
      { sample: 'Boris', variants_count: second.length },
      { sample: 'Again' },
      { sample: 'broken', status: 'error' },
    ]);
    expect([exitCode, stderr.includes('broken.vcf is not a VCF file')]).toEqual([3, true]);

    const { findings, ...counts } = JSON.parse((await run('identity', 'P', '--json')).stdout);
    expect(counts).toEqual({ samples: 3, pairs: 3, undecided_pairs: 0 });
    expect(findings).toMatchObject([
      { kind: 'duplicate', other: { name: 'Again' }, pair: { relation: 'same', concordance: 1 } },
    ]);
    expect(JSON.parse((await run('identity', 'P', '--sample', 'Boris', '--json')).stdout)).toMatchObject({
      pairs: 2,
      findings: [],
    });

    // With a token the file is uploaded, and not linked.
    const env = { VARYA_SERVER: url, VARYA_TOKEN: services.presence.ownerToken };
    const clash = await varya(['import', jointVcf({ Boris: first, Again: second }), '--project', 'P'], {
      home,
      env,
    });
    expect(clash.stderr.match(/joint.vcf: uploaded/g)).toHaveLength(1);
    expect([clash.exitCode, clash.stderr.includes('--replace')]).toEqual([2, true]);
  });

  it('are written out by varya run, and score alike as a folder, a file and a sample', async () => {
    const [out, calls, truth] = [
      scratch(),
      vcfFile('Solo', first.slice(2)),
      vcfFile('Truth', first.slice(0, -1)),
    ];
    expect((await run('run', calls, '--reference', fasta, '--out', out)).exitCode).toBe(0);
    expect(readdirSync(join(out, 'Solo'))).toEqual(
      expect.arrayContaining(['variants.tsv', 'report.pdf', 'qc.json', 'qc_mqc.json']),
    );

    for (const given of [[join(out, 'Solo')], [calls, '--reference', fasta], ['Solo']]) {
      const scored = JSON.parse((await run('validate', ...given, '--truth', truth, '--json')).stdout);
      expect(scored).toMatchObject({
        snv: { tp: first.length - 3, fp: 1, fn: 2 },
        indel: { f_measure: null },
      });
      expect(scored.discordant.map(({ kind }) => kind)).toEqual(['FN', 'FN', 'FP']);
    }
  });
});
