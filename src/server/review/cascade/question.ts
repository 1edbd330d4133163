// The variant that a referral's words mean.
import { InputError } from '../../../core/errors.js';
import { parseEventName } from '../../../core/findings/event-name.js';
import { eventTypeOf } from '../../../core/findings/event-type.js';
import { kindOfAllele } from '../../../core/findings/registry.js';
import type { Message } from '../../../core/i18n/translate.js';
import { type Allele, type VariantRow, variantKey } from '../../../core/variants/variant.js';
import { Annotator } from '../../../genomics/annotation/annotator.js';
import { buildNamedIn } from '../../../genomics/formats/build.js';
import { parseQuery } from '../../../genomics/hgvs/parse.js';
import { resolveVariant } from '../../../pipeline/resolve-variant.js';

/** One allele that is asked about. */
export type Asked = Allele & { id: string; name: string; gene: string | null; kind: string };

export type Question =
  | { alleles: Asked[]; isOfProtein: boolean }
  | { ground: 'not_understood' | 'other_assembly'; problem: Message };

const ASSEMBLY_NAME = /[([]?\b(?:GRCh3[78](?:\.p\d+)?|hg19|hg38|b37)\b[)\]]?[:,]?/gi;

/** A printed range begins at the event's first base, and a key at the base before. */
function eventNamed(text: string, { genome }: Annotator): Allele | undefined {
  const event = parseEventName(text);
  if (!event) return undefined;
  const contig = genome.contig(event.contig);
  if (!contig) throw new InputError('annotation:resolve.unknownContig', { contig: event.contig });
  const { from, to, alt } = event;
  const pos = to !== undefined && /:\d+-\d+\s/.test(text) ? Math.max(1, from - 1) : from;
  if (to === undefined && /deletion|duplication|copyNumber|inversion/.test(eventTypeOf(alt)))
    throw new InputError('family:question.noEnd');
  if (to !== undefined && to < pos) throw new InputError('annotation:resolve.reversed');
  if (pos < 1 || (to ?? pos) > contig.length)
    throw new InputError('annotation:resolve.outside', { position: to ?? pos });
  return { chrom: contig.name, pos, ref: genome.bases(contig.name, pos - 1, pos), alt, end: to ?? null };
}

async function allelesNamed(text: string, annotator: Annotator, home: string): Promise<Asked[]> {
  const event = eventNamed(text, annotator);
  const annotated = event
    ? (await annotator.annotate([event])).map(({ allele, row }) => ({ ...row, ...allele }))
    : (await resolveVariant(text, annotator, home)).variants;
  return annotated.map((row) => {
    const { chrom, pos, ref, alt, end, gene } = row;
    const kind = kindOfAllele(row);
    return {
      chrom,
      pos,
      ref,
      alt,
      end,
      gene,
      id: variantKey(row),
      kind: kind.name,
      name: kind.label(row as object as VariantRow),
    };
  });
}

export async function readQuestion(written: string, annotator: Annotator, home: string): Promise<Question> {
  const text = written.replace(ASSEMBLY_NAME, ' ').trim();
  const query = parseQuery(text);
  const given = buildNamedIn(written.match(ASSEMBLY_NAME)?.join(' ') ?? '');
  const { assembly } = annotator.reference;
  const isByPosition = !query || query.kind === 'allele' || query.kind === 'genomic';
  // One wrong position in four has the right base, and would be called absent.
  if (given && given !== assembly && isByPosition)
    return {
      ground: 'other_assembly',
      problem: { key: 'family:question.otherAssembly', params: { given, assembly } },
    };
  try {
    return { alleles: await allelesNamed(text, annotator, home), isOfProtein: query?.kind === 'protein' };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ground: 'not_understood', problem: { key: error.key, params: error.params } };
  }
}
