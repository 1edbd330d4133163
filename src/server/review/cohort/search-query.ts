import { InputError } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import type { Annotator } from '../../../genomics/annotation/annotator.js';
import { missingPrefix, parseQuery } from '../../../genomics/hgvs/parse.js';
import { resolveVariant } from '../../../pipeline/resolve-variant.js';

/** 1-based and inclusive. With an `id`, only that variant. */
export interface Sought {
  contig: string;
  start: number;
  end: number;
  id?: string;
}

const POSITION = String.raw`(\d[\d,]{0,14})`;
const REGION = new RegExp(String.raw`^([\w.]+):\s*${POSITION}(?:\s*(?:[-–—]|\.\.)\s*${POSITION})?$`);

/** What a search means on one reference: a region, a gene's whole span, or the variants that a name stands for. */
export async function understand(
  query: string,
  annotator: Annotator,
  home: string,
): Promise<{ sought: Sought[]; warnings: Message[] }> {
  const [, chrom = '', from, to = from] = REGION.exec(query) ?? [];
  if (from && annotator.genome.contig(chrom)) {
    const [start = 0, end = 0] = [from, to].map((text) => Number(text?.replaceAll(',', '')));
    if (end < start) throw new InputError('review:search.backwards');
    return { sought: [{ contig: canonicalContig(chrom), start, end }], warnings: [] };
  }
  if (!parseQuery(query) && !missingPrefix(query)) {
    const genes = annotator.genes.genesNamed(query);
    if (genes.length === 0) throw new InputError('review:search.unknown', { query: query.slice(0, 80) });
    return {
      sought: genes.map(({ chrom, start, end }) => ({ contig: chrom, start: start + 1, end })),
      warnings: [],
    };
  }
  const { variants, warnings } = await resolveVariant(query, annotator, home);
  return {
    sought: variants.map(({ chrom, pos, key }) => ({
      contig: canonicalContig(chrom),
      start: pos,
      end: pos,
      id: key,
    })),
    warnings,
  };
}
