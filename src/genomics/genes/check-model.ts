import { InputError } from '../../core/errors.js';
import type { Message } from '../../core/i18n/translate.js';
import type { Genome } from '../genome.js';
import type { GeneModel } from './gene-model.js';
import { PlacedTranscript } from './placed-transcript.js';

const SAMPLED_GENES = 20;

/** A model of another build that does not say so shows in its reading frames, which are then full of stops. */
export function checkModel({ genes }: GeneModel, genome: Genome): Message[] {
  const placed = genes.filter(({ chrom }) => genome.contig(chrom));
  if (genes[0] && placed.length === 0)
    throw new InputError('annotation:genes.otherContigs', { contig: genes[0].chrom });
  const coding = placed.map(({ transcripts }) => transcripts[0]!).filter(({ cds }) => cds);
  const step = Math.ceil(coding.length / SAMPLED_GENES);
  const sample = coding.filter((_, index) => index % step === 0);
  const broken = sample.filter(
    (transcript) => !new PlacedTranscript(transcript, genome).translation.isOpen,
  ).length;
  return broken * 2 > sample.length
    ? [{ key: 'annotation:genes.otherGenome', params: { broken, total: sample.length } }]
    : [];
}
