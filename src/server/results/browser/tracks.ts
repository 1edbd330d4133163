import { Readable } from 'node:stream';
import type { browser } from '../../../core/contract/browser.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { plainText } from '../../../core/format/plain-text.js';
import type { Transcript } from '../../../genomics/genes/transcript.js';
import type { Contig } from '../../../genomics/genome.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { requireSample } from '../../laboratory/access/samples.js';
import type { FileReply, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { referenceOf, withAnnotator, withSampleAnnotator } from '../genes/annotators.js';

const CHUNK_BASES = 1 << 20;

/** Each contig is a title and one line of bases, which begins at `offset`. */
function layOut(contigs: Contig[]): { placed: (Contig & { title: Buffer; offset: number })[]; size: number } {
  let size = 0;
  const placed = contigs.map((contig) => {
    const title = Buffer.from(`>${contig.name}\n`);
    const offset = size + title.length;
    size = offset + contig.length + 1;
    return { ...contig, title, offset };
  });
  return { placed, size };
}

function bedLine(chrom: string, { gene, id, start, end, strand, cds, exons }: Transcript): string {
  const blocks = [
    exons.map((exon) => exon.end - exon.start).join(),
    exons.map((exon) => exon.start - start).join(),
  ];
  const coding = cds ? [cds.start, cds.end] : [start, start];
  // The browser puts a feature's name into a page as HTML.
  const label = plainText(`${gene.symbol} ${id}`).replace(/[<>&"']/g, '_');
  return `${[chrom, start, end, label, 0, strand === 1 ? '+' : '-', ...coding, 0, exons.length, ...blocks].join('\t')}\n`;
}

const textReply = (lines: string[]): FileReply => ({
  type: 'text/plain; charset=utf-8',
  open: () => Readable.from([lines.join('')]),
});

export async function genomeSequence(
  context: Scope & Pick<Services, 'config' | 'storage'>,
  { id }: ParsedInputOf<typeof browser.sequence>,
): Promise<ReplyOf<typeof browser.sequence>> {
  const reference = await referenceOf(context, await requireSample(context, id));
  const { placed, size } = await withAnnotator(context, reference, async ({ genome }) =>
    layOut(genome.contigs),
  );
  async function* bytes(start: number, end: number) {
    const cut = (piece: Buffer, at: number) => piece.subarray(Math.max(0, start - at), Math.max(0, end - at));
    for (const { name, length, title, offset } of placed) {
      yield cut(title, offset - title.length);
      const last = Math.min(length, end - offset);
      for (let from = Math.max(0, start - offset); from < last; from += CHUNK_BASES) {
        const to = Math.min(last, from + CHUNK_BASES);
        yield await withAnnotator(context, reference, async ({ genome }) =>
          Buffer.from(genome.bases(name, from, to), 'latin1'),
        );
      }
      yield cut(Buffer.from('\n'), offset + length);
    }
  }
  return {
    type: 'text/plain',
    size,
    open: (range) => Readable.from(bytes(range?.start ?? 0, range ? range.end + 1 : size)),
  };
}

export async function genomeIndex(
  context: Scope & Pick<Services, 'config' | 'storage'>,
  { id }: ParsedInputOf<typeof browser.index>,
): Promise<ReplyOf<typeof browser.index>> {
  const { placed } = await withSampleAnnotator(
    context,
    await requireSample(context, id),
    async ({ genome }) => layOut(genome.contigs),
  );
  return textReply(
    placed.map(({ name, length, offset }) => `${[name, length, offset, length, length + 1].join('\t')}\n`),
  );
}

export async function geneTrack(
  context: Scope & Pick<Services, 'config' | 'storage'>,
  { id, chrom, transcript }: ParsedInputOf<typeof browser.genes>,
): Promise<ReplyOf<typeof browser.genes>> {
  return withSampleAnnotator(context, await requireSample(context, id), async ({ genome, genes }) => {
    const { name = chrom, length = 0 } = genome.contig(chrom) ?? {};
    const shown = genes
      .genesAt(chrom, 0, length)
      .flatMap(({ transcripts }) =>
        transcripts.filter(
          (each, at) => at === 0 || each.rank === 'mane_plus_clinical' || each.id === transcript,
        ),
      );
    return textReply(shown.map((each) => bedLine(name, each)));
  });
}
