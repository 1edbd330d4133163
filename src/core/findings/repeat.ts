import { translator } from '../i18n/translate.js';
import { variantKey, type Allele } from '../variants/variant.js';
import type { FindingKind } from './kind.js';
import { isRepeatAlt } from './repeat-alleles.js';

/** `carrier` has one pathogenic allele of a recessive locus. `unjudged` has no thresholds, and needs them. */
export type RepeatVerdict =
  | 'normal'
  | 'no_thresholds'
  | 'unjudged'
  | 'not_measured'
  | 'intermediate'
  | 'uncertain'
  | 'carrier'
  | 'pathogenic';

const place = ({ chrom, pos, end }: Allele): string => `${chrom}:${pos + 1}-${end ?? pos}`;

/** `17/22`. */
const counts = ({ alt }: Allele): string =>
  alt.slice('<STR:'.length, -1).replaceAll(':', '/').replaceAll('_', '+').replaceAll('NA', '?');

/** A tandem repeat as its caller measured it: one row for all the alleles of a locus. */
export const REPEAT: FindingKind<Allele> = {
  name: 'repeat',
  columns: {
    /** Its name in the caller's catalogue. */
    repeat_locus: { type: 'text', origin: 'call', optional: true },
    repeat_alleles: { type: 'text', origin: 'call', optional: true },
    /** The fewest and the most units that the reads allow, for each allele. */
    repeat_range: { type: 'text', origin: 'call', optional: true },
    repeat_verdict: { type: 'text', origin: 'annotation', optional: true, words: 'repeat' },
    repeat_disease: { type: 'text', origin: 'annotation', optional: true },
    repeat_normal: { type: 'text', origin: 'annotation', optional: true },
    repeat_intermediate: { type: 'text', origin: 'annotation', optional: true },
    repeat_pathogenic: { type: 'text', origin: 'annotation', optional: true },
  },
  annotator: { by: 'span', takes: ({ alt }) => isRepeatAlt(alt) },
  key: variantKey,
  place,
  label: (row) => `${row.gene ?? place(row)} STR ${counts(row)}`,
  genes: ({ gene }) => (gene ? [gene] : []),
  // The ACMG/AMP criteria were not written for repeats.
  scheme: () => 'class_only',
  briefChange: (row) => `STR ${counts(row)}`,
  cell: (row, column, language) =>
    column === 'func'
      ? translator(language)('review:repeat.effect', {
          verdict: translator(language)(`review:repeat.${row.repeat_verdict ?? 'unjudged'}`),
        })
      : undefined,
  wording(row, { language, cell }) {
    const t = translator(language);
    const range = cell('repeat_range');
    const isExact = /^(\d+)-\1(\/(\d+)-\3)?$/.test(range);
    const limits = (['normal', 'intermediate', 'pathogenic'] as const).flatMap((name) => {
      const units = cell(`repeat_${name}`);
      return units ? t(`review:repeat.limits.${name}`, { units }) : [];
    });
    return {
      gene: cell('gene'),
      cdna: cell('repeat_alleles') + (range && !isExact ? ` (${t('review:repeat.range', { range })})` : ''),
      position: place(row),
      effect: [cell('func'), cell('repeat_disease'), limits.join(', ')].filter(Boolean).join('. '),
    };
  },
  assessed({ imported }) {
    if (!imported?.repeat_count) return [];
    const { repeat_count, repeat_loci } = imported;
    return [
      repeat_loci.length > 0
        ? { key: 'report:limits.namedRepeats', params: { loci: repeat_loci.join(', ') } }
        : { key: 'report:limits.countedRepeats', params: { loci: repeat_count } },
      { key: 'report:limits.importedRepeats' },
    ];
  },
};
