// The detection limits at the places that bear on a therapy, so that a report can call them wild type.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Hotspot } from '../../core/analysis/hotspots.js';
import { actionablePlaces } from '../../genomics/classification/actionable-places.js';
import { loadGenes } from '../../genomics/genes/gene-model.js';
import type { Genome } from '../../genomics/genome.js';
import { IntervalIndex, type Interval } from '../../genomics/intervals.js';
import { loadTable } from '../../genomics/sources/gene-sources.js';
import { readCivic } from '../../genomics/sources/tables/civic.js';
import type { AnalysisJob, JobContext } from '../job.js';

export const LIMITS_FILE = 'actionable-limits.json';

/** `start` and `end` are 1-based and included. */
export type PlaceLimit = Pick<Hotspot, 'chrom' | 'start' | 'end' | 'depth' | 'detection_limit'>;

/** Of every tumour type, since a sample's may be set later. One that is called only in part gets no limit. */
export async function actionableSpans(
  { type, reference }: AnalysisJob,
  genome: Genome,
  called: Interval[],
  { home }: JobContext,
): Promise<(Interval & { name: null })[]> {
  const civic = type === 'somat' && (await loadTable(reference.sources, 'civic', readCivic, home));
  if (!civic) return [];
  const index = new IntervalIndex(called);
  const isCalled = ({ chrom, start, end }: Interval) =>
    index.overlapping(chrom, start, end).some((region) => region.start <= start && region.end >= end);
  const spans = actionablePlaces(civic, await loadGenes(reference, { home }), genome).flatMap(
    ({ gene, spans }) =>
      spans.map(({ start, end }) => ({ chrom: genome.contig(gene.chrom)!.name, start, end, name: null })),
  );
  return [...new Map(spans.filter(isCalled).map((span) => [JSON.stringify(span), span])).values()];
}

export async function writeLimits(measured: Hotspot[], { resultFolder }: JobContext): Promise<void> {
  if (measured.length === 0) return;
  const limits = measured.map(({ chrom, start, end, depth, detection_limit }): PlaceLimit => ({
    chrom,
    start,
    end,
    depth,
    detection_limit,
  }));
  await writeFile(join(resultFolder, LIMITS_FILE), JSON.stringify(limits));
}
