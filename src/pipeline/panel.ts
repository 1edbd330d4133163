import { InputError } from '../core/errors.js';
import { translate } from '../core/i18n/translate.js';
import { placeOnGenome, readBed, readPrimers, type BedRegion } from '../genomics/formats/bed.js';
import type { Genome } from '../genomics/genome.js';
import { loadTargets } from './import/targets.js';
import type { AnalysisJob, InputFile, JobContext } from './job.js';

/** A panel's regions, spelt and ordered as the reference is. */
export interface PanelRegions {
  targets: BedRegion[];
  /** Null unless the method is `ampl`. */
  primers: BedRegion[] | null;
  /** None unless the analysis is somatic. */
  hotspots: BedRegion[];
}

/** The regions with the reference that they lie on. `fasta` is plain and indexed. */
export type PlacedPanel = PanelRegions & { fasta: string; genome: Genome };

export async function placePanel(
  job: AnalysisJob,
  genome: Genome,
  context: JobContext,
): Promise<PanelRegions> {
  const { panel, method } = job;
  const place = async (file: InputFile, read = readBed) => {
    const { regions, warnings } = placeOnGenome(await read(file), genome);
    for (const warning of warnings) context.log(translate('en', warning));
    return regions;
  };
  if (!panel.targets) throw new InputError('pipeline:noTargets');
  if (method === 'ampl' && !panel.primers) throw new InputError('pipeline:noPrimers');
  return {
    targets: await loadTargets(job, genome, context),
    primers: method === 'ampl' && panel.primers ? await place(panel.primers, readPrimers) : null,
    hotspots: job.type === 'somat' && panel.hotspots ? await place(panel.hotspots) : [],
  };
}
