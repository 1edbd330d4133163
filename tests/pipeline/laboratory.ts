import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Allele, Call } from '../../src/core/variants/variant.js';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { readCalls } from '../../src/genomics/formats/vcf/calls.js';
import { genomeOf } from '../../src/genomics/genome.js';
import type { Interval } from '../../src/genomics/intervals.js';
import { normalise } from '../../src/genomics/normalise.js';
import { formatFasta, type Sequences } from '../../src/genomics/synthetic/genome.js';
import { writeFastq, type SimulatedPair } from '../../src/genomics/synthetic/reads.js';
import { analyse } from '../../src/pipeline/analyse.js';
import { scratch, scratchFile } from '../support/files.js';
import { contextIn, jobOf, type JobRecipe } from '../support/jobs.js';

/** A small genome on disk, with ways to plant variants in it and to analyse reads of it. */
export function laboratory(sequences: Sequences, targets: Interval[]) {
  const folder = join(scratch(), 'мои данные (1)');
  const home = join(scratch(), 'мой дом');
  const genome = genomeOf(sequences);
  const fasta = scratchFile('геном 1.fa', formatFasta(sequences), folder);
  const bed = scratchFile('панель 1.bed', formatBed(targets), folder);
  return {
    folder,
    home,
    genome,
    fasta,
    bed,
    /** `removed` bases from the 1-based `pos` give way to `added`. */
    allele: (chrom: string, pos: number, removed: number, added: string): Allele =>
      normalise({ chrom, pos, ref: genome.bases(chrom, pos - 1, pos - 1 + removed), alt: added }, genome),
    snv(chrom: string, pos: number): Allele {
      const ref = genome.bases(chrom, pos - 1, pos);
      return { chrom, pos, ref, alt: ref === 'A' ? 'C' : 'A' };
    },
    fastq(name: string, pairs: Iterable<SimulatedPair>) {
      const paths = { R1: join(folder, `${name}_R1.fastq.gz`), R2: join(folder, `${name}_R2.fastq.gz`) };
      writeFastq(pairs, paths);
      return paths;
    },
    file(name: string, content: string | Buffer) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
    async analyse(recipe: Partial<JobRecipe>, context = contextIn(home)) {
      const { qc } = await analyse(await jobOf({ fasta, bed, reads: [], ...recipe }), context);
      const result = (name: string) => join(context.resultFolder, name);
      const calls: Call[] = [];
      for await (const batch of readCalls({ path: result('calls.vcf.gz'), name: 'calls' }))
        calls.push(...batch);
      const callOf = ({ chrom, pos, ref, alt }: Allele) =>
        calls.find(
          (call) => call.chrom === chrom && call.pos === pos && call.ref === ref && call.alt === alt,
        );
      return { qc, calls, result, callOf, passed: calls.filter(({ filter }) => filter === 'PASS') };
    },
  };
}

export const spelt = (alleles: readonly Allele[]) =>
  alleles.map(({ chrom, pos, ref, alt }) => `${chrom}:${pos} ${ref}>${alt}`).sort();
