// A tumour's clinical evidence that nobody has looked at, and what may have hidden some.
import { isDoubtful } from '../../../core/format/variant-cell.js';
import { isInherited } from '../../../core/variants/origin.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { fromJson } from '../../platform/database/values.js';
import { isExamined } from '../../results/coverage/examined-genes.js';
import { someOf } from '../../results/genes/symbols.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { inheritedInSeries } from '../../review/series/rules.js';
import type { Measured, ReportFacts } from '../drafts/content.js';
import type { Point } from '../drafts/point.js';
import type { Treatment } from '../drafts/treatment.js';
import { setAsidePoint } from './unreviewed-points.js';

/** Noise makes frameshifts all over a suppressor, so a call that failed a filter counts only where tumours are known to change. */
const isWorthALook = (row: VariantRow) =>
  !isDoubtful(row) ||
  row.cancer_hotspot !== null ||
  (row.civic !== null && !/frameshift|stop_gained|splice/.test(row.func ?? ''));

async function leftOutPoints(
  context: VariantReader,
  { notes }: ReportFacts,
  measured: Measured,
): Promise<Point[]> {
  const selection = new Selection(measured, { filter: 'best_tier <= 2' });
  const { rows } = await queryVariants(context, measured, selection, {
    offset: 0,
    limit: measured.run.variants_count,
  });
  const included = new Set(notes.included.map(({ variant_key }) => variant_key));
  const secondary = new Set(notes.variants.flatMap((each) => (each.is_secondary ? each.variant_id : [])));
  const inherited = await inheritedInSeries(
    context,
    measured,
    rows.map(({ id }) => id),
  );
  return rows
    .filter((row) => (row.tier ?? 4) <= 2 && !included.has(row.id) && !isInherited(row) && isWorthALook(row))
    .filter((row) => isExamined(measured.examined, row.genes ?? row.gene))
    .map((row) =>
      setAsidePoint(
        row,
        { key: `knowledge:grounds.tier${row.tier}` },
        secondary.has(row.id) || inherited.has(row.id),
      ),
    );
}

function treatmentPoints({ sample, panel }: ReportFacts, { run }: Measured, treatment: Treatment): Point[] {
  const { release: installed, doubt, findings } = treatment;
  const points: Point[] = [];
  const used = fromJson(run.sources).civic;
  if (used !== installed || !('civic_variants' in fromJson(run.columns)))
    points.push({
      kind: 'outdated',
      subject: 'civic',
      level: 'limitation',
      text: { key: 'knowledge:point.outdated', params: { installed } },
    });
  if (doubt)
    points.push({
      kind: 'tumour_type',
      level: 'limitation',
      text: doubt,
      printed: { key: `knowledge:point.${sample.tumour_type ? 'unmatchedType' : 'noType'}` },
      qualifies: false,
    });
  for (const { key, name, therapies, isReviewed } of panel.variants_clinical_interpretation ? findings : []) {
    if (isReviewed || therapies.length === 0) continue;
    const params = {
      finding: name,
      therapies: someOf([...new Set(therapies.map(({ therapy }) => therapy))]),
    };
    points.push({
      kind: 'evidence',
      subject: key,
      level: 'limitation',
      text: { key: 'knowledge:point.evidence', params },
      printed: null,
      qualifies: false,
      variantId: key,
    });
  }
  return points;
}

/** `earlier` are the draft's other points: a variant gets one. */
export async function evidencePoints(
  context: VariantReader,
  facts: ReportFacts,
  treatment: Treatment | null,
  earlier: Point[],
): Promise<Point[]> {
  const { sample, measured } = facts;
  if (sample.type_vc !== 'somat' || !measured) return [];
  if (!treatment)
    return 'civic' in fromJson(measured.run.sources)
      ? [
          {
            kind: 'source',
            subject: 'civic',
            level: 'limitation',
            text: { key: 'knowledge:point.civicRemoved' },
          },
        ]
      : [{ kind: 'no_knowledge', level: 'note', text: { key: 'knowledge:point.noCivic' } }];
  const raised = new Set(earlier.flatMap(({ kind, subject }) => (kind === 'variant' ? subject : [])));
  return [
    ...(await leftOutPoints(context, facts, measured)).filter(({ subject }) => !raised.has(subject)),
    ...treatmentPoints(facts, measured, treatment),
  ];
}
