import { buffer } from 'node:stream/consumers';
import type { BamRecord } from '@gmod/bam';
import type { GenericFilehandle } from 'generic-filehandle2';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { pileup } from '../../../core/contract/pileup.js';
import { FLAG } from '../../../genomics/formats/bam.js';
import { mainTranscript, type Span } from '../../../genomics/genes/transcript.js';
import type { Alignment } from '../../../genomics/pileup/reads.js';
import { proteinTrack } from '../../../genomics/pileup/residues.js';
import { stackReads } from '../../../genomics/pileup/stack.js';
import { requireProject, type Scope } from '../../laboratory/access/projects.js';
import { fieldError, HttpError } from '../../platform/errors.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { currentReference } from '../analyses/request.js';
import { withAnnotator } from '../genes/annotators.js';
import { requireResult, resultFileKey, resultFileNames, type AnalysedSample } from '../published/results.js';

const READS = 'reads.bam';

const INDEX = 'reads.bam.bai';

/** Those that `samtools mpileup` leaves out. */
const UNCOUNTED = FLAG.unmapped | FLAG.secondary | FLAG.failedFilter | FLAG.duplicate;

/** By ranges, so that a genome's reads in a bucket are never fetched whole. */
async function storedFile(
  { storage }: Pick<Services, 'storage'>,
  result: AnalysedSample,
  name: string,
): Promise<GenericFilehandle> {
  const key = resultFileNames(result).includes(name) ? resultFileKey(result, name) : undefined;
  const size = key && (await storage.size(key));
  if (!key || !size) throw new HttpError(409, 'pileup:noReads', { name: result.sample.name });
  const read = async (length: number, start: number) =>
    start >= size
      ? Buffer.alloc(0)
      : buffer(await storage.read(key, { start, end: Math.min(start + length, size) - 1 }));
  return { read, readFile: () => read(size, 0) } as unknown as GenericFilehandle;
}

function* alignmentsOf(records: BamRecord[]): Iterable<Alignment> {
  for (const record of records) {
    if (record.flags & UNCOUNTED) continue;
    yield {
      start: record.start,
      cigar: record.NUMERIC_CIGAR,
      bases: record.seq,
      qualities: record.qual,
      isReverse: record.strand < 0,
      mappingQuality: record.mq ?? 255,
    };
  }
}

export async function readPileup(
  context: Scope & Pick<Services, 'config' | 'storage'>,
  { id, chrom, pos, ref, alt, transcript, centre = pos, flank, max_reads }: ParsedInputOf<typeof pileup.get>,
): Promise<ReplyOf<typeof pileup.get>> {
  const result = await requireResult(context, id);
  const { BamFile } = await import('@gmod/bam');
  const bam = new BamFile({
    bamFilehandle: await storedFile(context, result, READS),
    baiFilehandle: await storedFile(context, result, INDEX),
  });
  const project = await requireProject(context, result.sample.project_id);
  const reference = await currentReference(context, project, result.sample);

  return withAnnotator(context, reference, async ({ genome, genes }) => {
    const contig = genome.contig(chrom);
    if (!contig || pos > contig.length) throw fieldError('chrom', 'pileup:outside', { chrom, pos });
    const middle = Math.min(centre, contig.length) - 1;
    const window: Span = {
      start: Math.max(middle - flank, 0),
      end: Math.min(middle + flank + 1, contig.length),
    };
    await bam.getHeader();
    const inWindow = await bam.getRecordsForRange(contig.name, window.start, window.end);
    const atVariant =
      pos > window.start && pos <= window.end ? [] : await bam.getRecordsForRange(contig.name, pos - 1, pos);
    const records = [
      ...new Map([...inWindow, ...atVariant].map((record) => [record.fileOffset, record])).values(),
    ];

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
        alignmentsOf(records),
        { chrom, pos, ref: ref.toUpperCase(), alt: alt.toUpperCase() },
        window,
        max_reads,
      ),
    };
  });
}
