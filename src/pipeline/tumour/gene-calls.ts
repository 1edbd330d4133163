// Puts a tumour's amplifications and losses among its other calls.
import type { BiomarkerSettings, Purity } from '../../core/analysis/biomarkers.js';
import { purityValues } from '../../core/findings/biomarker.js';
import type { Call } from '../../core/variants/variant.js';
import type { Bin } from '../../genomics/copy-number/bins.js';
import { DEPTH_CALLER } from '../../genomics/copy-number/events.js';
import type { GeneEvent } from '../../genomics/copy-number/tumour-genes.js';
import type { Genome } from '../../genomics/genome.js';

/** Each spans the targets that show it, so one gene's amplification has one key in every sample of the panel. */
export function geneCall(
  event: GeneEvent,
  {
    bins,
    genome,
    purity,
    settings,
  }: { bins: Bin[]; genome: Genome; purity: Purity | null; settings: BiomarkerSettings },
): Call {
  const { biomarker, first, last } = event;
  const { chrom, start } = bins[first]!;
  const pos = Math.max(1, start);
  const isLoss = biomarker === 'homozygous_loss';
  const unmeasured = { qual: null, read_depth: null, allele_depth: null, ab: null };
  return {
    chrom,
    pos,
    ref: genome.bases(chrom, pos - 1, pos),
    alt: isLoss ? '<DEL>' : '<DUP>',
    end: bins[last]!.end,
    ...unmeasured,
    ...purityValues(purity),
    ...(!purity && { biomarker_notes: 'unknown_purity' }),
    biomarker,
    biomarker_threshold: isLoss ? settings.loss_max_copies : settings.amplification_min_copies,
    copy_number: isLoss ? 0 : Math.round(event.copies),
    depth_ratio: Number(event.ratio.toFixed(2)),
    hz: isLoss ? 'hom' : null,
    filter: event.isCertain ? 'PASS' : 'uncertain_purity',
    flags: null,
    callers: DEPTH_CALLER,
    phase: null,
    evidence: [{ caller: DEPTH_CALLER, ...unmeasured }],
  };
}
