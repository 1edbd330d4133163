import type { Reference } from '../../core/analysis/reference.js';
import { canonicalContig } from '../../core/variants/variant.js';
import { IndexedFile } from '../../genomics/formats/tabix/indexed-file.js';
import { infoValue } from '../../genomics/formats/vcf/record.js';
import { IntervalIndex, mergeIntervals, type Interval } from '../../genomics/intervals.js';

/** An index reads 16 kb at a time, so gaps this close are looked up together. */
const JOINED_GAP_BASES = 1 << 14;
const SHOWN_BASES = 12;
/** A longer change is structural: it is not called at any depth, so no gap is to blame for missing it. */
const MAX_ALLELE_BASES = 50;

/** By whole terms, since `Conflicting_classifications_of_pathogenicity` is not one of them. */
const isPathogenic = (significance = '') =>
  significance.split(/[/|,]/).some((term) => /^(likely_)?pathogenic$/i.test(term));

const shortened = (bases = '') => (bases.length > SHOWN_BASES ? `${bases[0]}…${bases.length}bp` : bases);

/**
 * For each gap, ClinVar's pathogenic and likely pathogenic variants that change a base of it, as `pos:REF>ALT:id`.
 * Null if the reference has no ClinVar.
 */
export async function pathogenicIn(
  gaps: readonly Interval[],
  { sources }: Pick<Reference, 'sources'>,
): Promise<Set<string>[] | null> {
  const clinvar = sources.filter(({ kind }) => kind === 'clinvar');
  if (clinvar.length === 0) return null;
  const places = gaps.map(({ chrom, start, end }) => ({ chrom, start, end, found: new Set<string>() }));
  const index = new IntervalIndex(places);
  for (const { path, index: indexPath = `${path}.tbi` } of clinvar) {
    const file = await IndexedFile.open(path, indexPath);
    try {
      for (const { chrom, ...span } of mergeIntervals(gaps, JOINED_GAP_BASES))
        await file.read(canonicalContig(chrom), span, (line, { start, end }) => {
          if (!index.overlaps(chrom, start, end)) return;
          const [, pos, id, ref = '', alt = '', , , info = ''] = line.split('\t');
          if (Math.max(ref.length, alt.length) > MAX_ALLELE_BASES + 1) return;
          if (!isPathogenic(infoValue({ info }, 'CLNSIG'))) return;
          const anchor = ref.length > 1 && ref[0] === alt[0] ? 1 : 0;
          const name = `${pos}:${shortened(ref)}>${shortened(alt)}:${id}`;
          for (const { found } of index.overlapping(chrom, start + anchor, end)) found.add(name);
        });
    } finally {
      await file.close();
    }
  }
  return places.map(({ found }) => found);
}
