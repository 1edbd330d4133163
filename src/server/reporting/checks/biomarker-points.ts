// What a tumour's test offers and could not tell. A positive biomarker that was left out is an unreviewed call.
import { FEWEST_NORMALS, FEWEST_TUMOURS, type TumourSummary } from '../../../core/analysis/biomarkers.js';
import type { CopyNumberVerdict } from '../../../core/analysis/copy-number.js';
import type { BiomarkerValues } from '../../../core/findings/biomarker.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { isExamined } from '../../results/coverage/examined-genes.js';
import { someOf } from '../../results/genes/symbols.js';
import type { Measured } from '../drafts/content.js';
import type { Point } from '../drafts/point.js';

/** A stated purity and an estimate that differ by this factor cannot both be right. */
const PURITY_DISAGREEMENT = 2;

function measurePoints({ kind, id, biomarker, biomarker_notes }: VariantRow & BiomarkerValues): Point[] {
  if (biomarker !== 'not_assessed' && biomarker !== 'indeterminate') return [];
  const name: Message = { key: `biomarkers:place.${kind}` };
  const why: Message = { key: `review:biomarkerNote.${biomarker_notes?.split('&')[0]}` };
  return [
    {
      kind: 'biomarker',
      subject: kind ?? '',
      level: 'limitation',
      text: {
        key: `biomarkers:point.${biomarker}`,
        params: { name: { key: `biomarkers:name.${kind}` }, why },
      },
      unassessed: name,
      variantId: id,
    },
  ];
}

function genePoints({ examined }: Measured, verdict: CopyNumberVerdict, tumour: TumourSummary): Point[] {
  const point = (subject: string, text: Message, unassessed: Message): Point => ({
    kind: 'biomarker',
    subject,
    level: 'limitation',
    text,
    unassessed,
  });
  const doubt = tumour.purity ? undefined : 'unknown_purity';
  const reason = verdict === 'called' ? doubt : verdict;
  if (reason) {
    const params = { normals: FEWEST_NORMALS, tumours: FEWEST_TUMOURS };
    return [
      point(
        'gene_copies',
        { key: `biomarkers:point.${reason}`, params },
        { key: 'biomarkers:place.gene_copies' },
      ),
    ];
  }
  return (['amplification', 'loss'] as const).flatMap((event) => {
    const genes = tumour[`${event}_not_assessed`].filter((gene) => isExamined(examined, gene));
    if (genes.length === 0) return [];
    const params = { genes: someOf(genes), purity: tumour.purity?.percent ?? 0 };
    return point(
      event,
      { key: `biomarkers:point.${event}`, params },
      { key: `biomarkers:place.${event}`, params },
    );
  });
}

function purityPoints({ purity, estimated_purity: estimated }: TumourSummary): Point[] {
  if (purity?.source !== 'stated' || estimated === null) return [];
  if (Math.max(purity.percent / estimated, estimated / purity.percent) < PURITY_DISAGREEMENT) return [];
  const params = { stated: purity.percent, estimated };
  return [{ kind: 'purity', level: 'limitation', text: { key: 'biomarkers:point.purity', params } }];
}

export function biomarkerPoints(
  measured: Measured,
  verdict: CopyNumberVerdict,
  tumour: TumourSummary,
): Point[] {
  return [
    ...measured.biomarkers.flatMap(measurePoints),
    ...(tumour.tests.includes('gene_copies') ? genePoints(measured, verdict, tumour) : []),
    ...(tumour.tests.length > 0 ? purityPoints(tumour) : []),
  ];
}
