import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { pileup } from '../../../core/contract/pileup.js';
import { FLAG, BamRead, locateRecords, type BamBytes } from '../../../genomics/formats/bam.js';
import { mainTranscript, type Span } from '../../../genomics/genes/transcript.js';
import type { Alignment } from '../../../genomics/pileup/reads.js';
import { proteinTrack } from '../../../genomics/pileup/residues.js';
import { stackReads } from '../../../genomics/pileup/stack.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { fieldError } from '../../platform/errors.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from '../genes/annotators.js';
import { requireResult } from '../published/results.js';
import { openStoredReads, requireReads } from '../stored-reads/open.js';

/** Those that `samtools mpileup` leaves out. */
const UNCOUNTED = FLAG.unmapped | FLAG.secondary | FLAG.failedFilter | FLAG.duplicate;

function alignmentOf(read: BamRead): Alignment {
  return {
    start: read.start,
    cigar: Array.from(
      { length: read.operationCount },
      (_, at) => (read.operationLength(at) << 4) | read.operation(at),
    ),
    bases: read.text(0, read.length),
    qualities: Uint8Array.from({ length: read.length }, (_, at) => read.quality(at)),
    isReverse: (read.flags & FLAG.reverse) !== 0,
    mappingQuality: read.mappingQuality,
  };
}

/** One at a time, since a deep amplicon has a great many. */
function* alignmentsOf(bam: Buffer): Iterable<Alignment> {
  const read = new BamRead();
  const places: [BamBytes, number][] = [];
  locateRecords(bam, (records, at) => places.push([records, at]));
  for (const [records, at] of places) {
    read.moveTo(records, at);
    yield alignmentOf(read);
  }
}

export async function readPileup(
  context: Scope & Pick<Services, 'config' | 'storage' | 'variants'>,
  { id, chrom, pos, ref, alt, transcript, centre = pos, flank, max_reads }: ParsedInputOf<typeof pileup.get>,
): Promise<ReplyOf<typeof pileup.get>> {
  const result = await requireResult(context, id);
  const alignments = await openStoredReads(context, requireReads(result));

  return withSampleAnnotator(context, result.sample, async ({ genome, genes }) => {
    const contig = genome.contig(chrom);
    if (!contig || pos > contig.length) throw fieldError('chrom', 'pileup:outside', { chrom, pos });
    const middle = Math.min(centre, contig.length) - 1;
    const window: Span = {
      start: Math.max(middle - flank, 0),
      end: Math.min(middle + flank + 1, contig.length),
    };
    const windows = [window, { start: pos - 1, end: pos }].map((span) => ({ chrom: contig.name, ...span }));
    const bam = await promisify(gunzip)(await buffer(alignments(windows, { without: UNCOUNTED })));

    const near = genes.genesAt(chrom, window.start, window.end);
    const coding = near
      .map((gene) => mainTranscript(gene, transcript ? [transcript] : []))
      .filter(({ cds }) => cds);
    const shown = coding.find((each) => each.id === transcript) ?? coding[0];
    return {
      start: window.start + 1,
      reference: genome.bases(chrom, window.start, window.end),
      protein: shown ? proteinTrack(shown, genome, window) : null,
      ...stackReads(
        alignmentsOf(bam),
        { chrom, pos, ref: ref.toUpperCase(), alt: alt.toUpperCase() },
        window,
        max_reads,
      ),
    };
  });
}
