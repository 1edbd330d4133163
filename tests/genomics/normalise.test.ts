import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { genomeOf } from '../../src/genomics/genome.js';
import { matchesGenome, normalise } from '../../src/genomics/normalise.js';
import { scratchFile } from '../support/files.js';

const repetitive = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'AAACCT'), minLength, maxLength });
const [sequence] = fc.sample(repetitive(300, 300), 1);
const genome = genomeOf({ chr1: sequence });
const alleles = fc
  .tuple(fc.integer({ min: 1, max: 280 }), fc.integer({ min: 1, max: 6 }), repetitive(1, 6))
  .map(([pos, length, alt]) => ({ chrom: 'chr1', pos, ref: sequence.slice(pos - 1, pos - 1 + length), alt }))
  .filter(({ ref, alt }) => ref !== alt);
const applied = ({ pos, ref, alt }) =>
  sequence.slice(0, pos - 1) + alt + sequence.slice(pos - 1 + ref.length);

describe('normalise', () => {
  it('keeps the sequence that an allele makes, and changes nothing the second time', () => {
    fc.assert(
      fc.property(alleles, (allele) => {
        const once = normalise(allele, genome);
        expect(applied(once)).toBe(applied(allele));
        expect(matchesGenome(once, genome)).toBe(true);
        expect(normalise(once, genome)).toBe(once);
      }),
      { numRuns: 1000 },
    );
  });

  it('agrees with bcftools norm', () => {
    const sample = fc.sample(alleles, 2000).sort((a, b) => a.pos - b.pos);
    const header =
      '##fileformat=VCFv4.2\n##contig=<ID=chr1>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n';
    const body = sample.map(({ pos, ref, alt }, id) => `chr1\t${pos}\t${id}\t${ref}\t${alt}\t.\t.\t.\n`);
    const fasta = scratchFile('genome.fa', `>chr1\n${sequence}\n`);
    const output = execFileSync('bcftools', ['norm', '-f', fasta], {
      input: header + body.join(''),
      stdio: 'pipe',
    });
    const rows = output.toString().match(/^chr1.*/gm)!;
    expect(rows).toHaveLength(sample.length);
    for (const [chrom, pos, id, ref, alt] of rows.map((row) => row.split('\t')))
      expect(normalise(sample[Number(id)], genome)).toEqual({ chrom, pos: Number(pos), ref, alt });
  });

  it('anchors an allele with an empty side, and leaves a symbolic one alone', () => {
    const small = genomeOf({ 1: 'GCACAT' });
    expect(normalise({ chrom: '1', pos: 4, ref: 'ca', alt: '' }, small)).toMatchObject({
      pos: 1,
      ref: 'GCA',
      alt: 'G',
    });
    const symbolic = { chrom: '1', pos: 2, ref: 'C', alt: '<DEL>', end: 5 };
    expect(normalise(symbolic, small)).toBe(symbolic);
  });
});
