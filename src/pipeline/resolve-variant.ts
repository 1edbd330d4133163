import { InputError } from '../core/errors.js';
import { isSequenceAllele } from '../core/findings/small-variant.js';
import { plainText } from '../core/format/plain-text.js';
import type { Message } from '../core/i18n/translate.js';
import { variantKey, type Allele, type Annotation } from '../core/variants/variant.js';
import type { Annotator } from '../genomics/annotation/annotator.js';
import { locate, type Located } from '../genomics/hgvs/locate.js';
import { missingPrefix, parseQuery } from '../genomics/hgvs/parse.js';
import { matchesGenome, normalise } from '../genomics/normalise.js';
import { allelesOfRs, hasRsNumbers } from './references/rs-index.js';

export type ResolvedVariant = Allele & Annotation & { key: string };

export interface Resolution {
  /** One, unless an rs number or a protein change means several. */
  variants: ResolvedVariant[];
  warnings: Message[];
}

const SHOWN_CHARACTERS = 80;

async function locateRs(number: number, { reference, genome }: Annotator, home: string): Promise<Located> {
  const sources = reference.sources.filter(hasRsNumbers);
  const found = new Map<string, Allele>();
  for (const source of sources) {
    for (const stated of await allelesOfRs(number, source, home)) {
      if (!isSequenceAllele(stated) || !matchesGenome(stated, genome)) continue;
      const allele = normalise({ ...stated, chrom: genome.contig(stated.chrom)!.name }, genome);
      found.set(variantKey(allele), allele);
    }
  }
  if (found.size > 0) return { alleles: [...found.values()], warnings: [] };
  const kinds = [...new Set(sources.map(({ kind }) => kind))].join(', ');
  throw kinds
    ? new InputError('annotation:resolve.unknownRs', { sources: kinds })
    : new InputError('annotation:resolve.noRsSource');
}

/** Turns an HGVS name, an rs number or coordinates into annotated variants with their keys. */
export async function resolveVariant(text: string, annotator: Annotator, home: string): Promise<Resolution> {
  const { reference, genome, genes } = annotator;
  try {
    const query = parseQuery(text);
    const missing = missingPrefix(text);
    if (missing) throw new InputError(`annotation:resolve.lacks.${missing}`);
    if (!query) throw new InputError('annotation:resolve.unknownForm');
    const { alleles, warnings } =
      query.kind === 'rsid'
        ? await locateRs(query.number, annotator, home)
        : locate(query, { assembly: reference.assembly, genome, genes });
    const annotated = await annotator.annotate(alleles);
    return {
      variants: annotated.map(({ allele, row }) => ({ ...row, ...allele, key: variantKey(allele) })),
      warnings,
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const reason = { key: error.key, params: error.params };
    throw new InputError('annotation:resolve.failed', {
      query: plainText(text.slice(0, SHOWN_CHARACTERS)),
      reason,
    });
  }
}
