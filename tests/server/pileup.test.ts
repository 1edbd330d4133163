import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { saveDownload } from '../../src/core/node/files.js';
import { alleleOf, layRead } from '../../src/genomics/pileup/reads.js';
import { scratch } from '../support/files.js';
import { analyse, demo, demoProject, demoSample, testServer } from '../support/server.js';

let api, id, rows, bam;
beforeAll(async () => {
  const server = await testServer();
  ({ api } = server.owner);
  ({ id } = await analyse(server.owner, await demoSample(server, await demoProject(server))));
  rows = (await api.variants.list({ sample_id: id })).results;
  bam = join(scratch(), 'reads.bam');
  for (const ending of ['', '.bai'])
    await saveDownload(await api.analyses.file({ id, name: `reads.bam${ending}` }), bam + ending);
});

const pileupOf = ({ chrom, pos, ref, alt }, more = {}) =>
  api.pileup.get({ id, chrom, pos, ref, alt, ...more });

/** With none of its own filters but that of flags. */
async function mpileup(region) {
  const flags = [
    '-a',
    '-A',
    '-B',
    '-x',
    '-Q',
    '0',
    '-d',
    '0',
    '--no-output-ends',
    '--reverse-del',
    '-f',
    (await demo()).fasta,
  ];
  const { stdout } = await execa('samtools', ['mpileup', ...flags, '-r', region, bam]);
  return stdout.split('\n').map((line) => line.split('\t'));
}

function countAlleles(column, { ref, alt }) {
  const counts = Object.fromEntries(
    ['alt', 'other', 'ref'].map((name) => [name, { forward: 0, reverse: 0 }]),
  );
  const indel = ref.length > 1 ? `-${ref.length - 1}${ref.slice(1)}` : `+${alt.length - 1}${alt.slice(1)}`;
  for (let rest = column; rest;) {
    const [head, base, sign = '', length = ''] = /^(.)(?:([+-])(\d+))?/.exec(rest);
    const event = sign + length + rest.slice(head.length, head.length + Number(length)).toUpperCase();
    rest = rest.slice(head.length + Number(length));
    const [isAlt, isRef] =
      ref.length === alt.length
        ? [base.toUpperCase() === alt, /[.,]/.test(base)]
        : [event === indel, !event && !/[*#]/.test(base)];
    counts[isAlt ? 'alt' : isRef ? 'ref' : 'other'][/[,a-z#]/.test(base) ? 'reverse' : 'forward']++;
  }
  return counts;
}

describe('the pileup', () => {
  it('has the reference, depths and allele counts of samtools mpileup, at SNVs, insertions and deletions', async () => {
    expect(new Set(rows.map(({ ref, alt }) => Math.sign(alt.length - ref.length))).size).toBe(3);
    for (const row of rows) {
      const columns = await mpileup(`${row.chrom}:${row.pos - 100}-${row.pos + 100}`);
      const { reference, depth, alleles, start } = await pileupOf(row);
      expect({ start, reference, depth, alleles }, row.id).toEqual({
        start: row.pos - 100,
        reference: columns.map((cells) => cells[2].toUpperCase()).join(''),
        depth: columns.map((cells) => Number(cells[3])),
        alleles: countAlleles(columns[100][4], row),
      });
      expect(alleles.alt.forward).toBeGreaterThan(5);
    }
  });

  it('numbers amino acids as the annotation does, on both strands', async () => {
    const strands = new Set();
    for (const row of rows.filter(({ ref, alt }) => ref.length === alt.length)) {
      const { protein } = await pileupOf(row, { transcript: row.transcript });
      const { name, number } = protein.residues.find(({ pos }) => Math.abs(pos - row.pos) <= 1);
      expect(row.protein).toMatch(new RegExp(`^p\\.${name}${number}\\D`));
      strands.add(protein.is_reverse);
    }
    expect(strands.size).toBe(2);
  });

  it('sorts by allele, and counts every read however few are sent and wherever the window is', async () => {
    const whole = await pileupOf(rows[0]);
    expect(
      [...new Set(whole.reads.map(({ allele }) => allele))].filter((allele) => allele !== 'other'),
    ).toEqual(['alt', 'ref', null]);
    const few = await pileupOf(rows[0], { max_reads: 10 });
    expect(few.reads.length).toBeLessThan(15);
    expect(few).toMatchObject({ alleles: whole.alleles, reads_count: whole.reads.length });
    expect((await pileupOf(rows[0], { centre: rows[0].pos + 120, flank: 20 })).alleles).toEqual(
      whole.alleles,
    );
    expect(await pileupOf(rows[0], { centre: 1, flank: 5 })).toMatchObject({
      start: 1,
      alleles: whole.alleles,
    });
  });

  it('judges a change of several bases only by reads that span it', () => {
    const read = (bases) =>
      layRead({
        start: 0,
        cigar: [bases.length << 4],
        bases,
        qualities: null,
        isReverse: false,
        mappingQuality: 60,
      });
    const alleles = ['ATGA', 'ACCA', 'ATCA', 'AT'].map((bases) =>
      alleleOf(read(bases), { pos: 2, ref: 'CC', alt: 'TG' }),
    );
    expect(alleles).toEqual(['alt', 'ref', 'other', null]);
  });

  it('says why there is none', async () => {
    await expect(pileupOf({ ...rows[0], chrom: 'chr1' })).rejects.toThrow('has no place chr1');
    await api.analyses.removeReads({ id });
    await expect(pileupOf(rows[0])).rejects.toThrow(/has no aligned reads: they were removed on \d\d\./);
  });
});
