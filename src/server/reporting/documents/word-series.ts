import { describePoint } from '../../../core/format/series.js';
import { formatDate } from '../../../core/format/values.js';
import type { Language } from '../../../core/i18n/translate.js';
import type { ReportContent } from '../drafts/content.js';
import type { ReportText } from './fields.js';

/** A row for each variant and sample. A failed test reports nothing. */
export function wordSeries({ series, signing }: ReportContent, language: Language): ReportText['series'] {
  if (!series || signing?.status === 'error') return [];
  return series.variants.flatMap(({ name, points }) =>
    series.samples.map((sample, at) => ({
      followed: name,
      sample: [sample.name, sample.material].filter(Boolean).join(', '),
      date: formatDate(sample.date),
      measured: describePoint(points[at]!, language),
    })),
  );
}
