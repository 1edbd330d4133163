import type { Reference } from '../core/analysis/reference.js';
import type { ProposalSummary } from '../core/contract/panel-design.js';
import { InputError } from '../core/errors.js';
import { loadGenes } from '../genomics/genes/gene-model.js';
import { openGenome, type Genome } from '../genomics/genome.js';
import { countBases } from '../genomics/intervals.js';
import { formatPanelBed } from '../genomics/panel/panel-bed.js';
import { proposeTargets, usualDepth, type SampleBins } from '../genomics/panel/propose.js';
import { LEAST_DEPTH, ReadBins } from '../genomics/panel/read-bins.js';
import { openAlignment, reading } from './align/given-alignment.js';
import { streamPipe } from './programs/run.js';
import { scanPackedBam } from './reads/alignments.js';
import { prepareFasta } from './references/indexes.js';

interface Alignment {
  path: string;
  name: string;
}

interface Workplace {
  home: string;
  scratchFolder: string;
  signal: AbortSignal;
  /** Told how many files have been read. */
  onSteps?(done: number): void;
}

async function binsOf(
  file: Alignment,
  fasta: string,
  genome: Genome,
  { scratchFolder, signal }: Workplace,
): Promise<SampleBins> {
  const { decoding, options } = await openAlignment(file, { fasta, genome, targets: [] }, scratchFolder, {
    signal,
  });
  const counter = new ReadBins(file.name, (chrom) => genome.contig(chrom)?.length);
  const scanning = scanPackedBam(streamPipe(decoding, options), (read, chrom) => counter.add(read, chrom));
  await reading(file, scanning);
  const bins = new Map(
    [...counter.finish()].map(([chrom, deep]) => [genome.contig(chrom)?.name ?? chrom, deep]),
  );
  if (usualDepth(bins) === 0)
    throw new InputError('design:reads.shallow', { file: file.name, depth: LEAST_DEPTH });
  return bins;
}

/** A BED of the places that these alignments of one kit have read. */
export async function proposeKitTargets(
  files: Alignment[],
  reference: Reference,
  workplace: Workplace,
): Promise<{ bed: string; summary: ProposalSummary }> {
  const { home } = workplace;
  const fasta = await prepareFasta(reference, workplace);
  const genome = await openGenome(reference.fasta.path, { home });
  try {
    const samples: SampleBins[] = [];
    for (const file of files) {
      samples.push(await binsOf(file, fasta, genome, workplace));
      workplace.onSteps?.(samples.length);
    }
    const targets = proposeTargets(samples, genome, await loadGenes(reference, { home }));
    if (targets.length === 0) throw new InputError('design:reads.nothingShared');
    const summary = {
      regions: targets.length,
      bases: countBases(targets),
      genes: [...new Set(targets.flatMap(({ name }) => name?.split(',') ?? []))].sort(),
      files: files.map(({ name }, at) => ({ name, depth: usualDepth(samples[at]!) })),
    };
    return { bed: formatPanelBed(targets, reference.assembly), summary };
  } finally {
    genome.close();
  }
}
