// Findings in the ACMG's genes that the referral does not ask about.
import { formatVariant, isDoubtful } from '../../../core/format/variant-cell.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { conditionsOf, SECONDARY_LIST } from '../../../genomics/secondary/list.js';
import { reportable } from '../../../genomics/secondary/rules.js';
import { someOf } from '../../results/genes/symbols.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { hiddenRows } from '../../review/secondary/declined.js';
import { seemsSecondary } from '../../review/secondary/scope.js';
import type { Measured, ReportFacts } from '../drafts/content.js';
import { findingKey, findingName, genesOf } from '../drafts/finding.js';
import type { Point } from '../drafts/point.js';
import { weighFindings } from '../drafts/weigh.js';
import { setAsidePoint } from './unreviewed-points.js';

const COMMON_FREQUENCY = 0.01;

/** A source that is not loaded keeps a row in a filter, and is no evidence. */
const isKnownPathogenic = ({ clinvar_CLNSIG, panel_class, xMD }: VariantRow) =>
  /^CLASS[45]_/.test(xMD ?? '') ||
  /(^|[&|/])(likely_)?pathogenic($|[,&|/])/i.test([clinvar_CLNSIG, panel_class].join('&'));

function mayBreakGene(row: VariantRow): boolean {
  const isCommon = Math.max(row.gnomad_g_max ?? 0, row.gnomad_e_max ?? 0) >= COMMON_FREQUENCY;
  const isJudged = /^CLASS[123]_/.test(row.xMD ?? '') || /^(likely_)?benign/i.test(row.clinvar_CLNSIG ?? '');
  return row.worst_impact === 'HIGH' && !isDoubtful(row) && !isCommon && !isJudged;
}

/** The calls that meet their gene's rule, each with that gene. */
async function reportableCalls(context: VariantReader, measured: Measured): Promise<[VariantRow, string][]> {
  const { genes } = measured.secondary;
  const filter =
    'has pos and (has acmg_sf or kind != small) and (is significant or is frequency_exception or worst_impact >= HIGH)';
  const page = { offset: 0, limit: measured.run.variants_count, isPlain: true };
  const { rows } = await queryVariants(context, measured, new Selection(measured, { filter }), page);
  const suspects = rows.flatMap((row) => {
    const isKnown = isKnownPathogenic(row);
    // ClinVar's submitters dispute C282Y, which the list names all the same.
    return isKnown || mayBreakGene(row) || row.gene === 'HFE' ? { row, isKnown } : [];
  });
  return genes.flatMap((gene) => {
    const inGene = suspects.filter(({ row }) => (row.genes ?? row.gene)?.split('&').includes(gene));
    return reportable(gene, inGene).map(({ row }): [VariantRow, string] => [row, gene]);
  });
}

function groundsOf(gene: string): Message {
  const condition = { key: `secondary:condition.${conditionsOf(gene)[0]}` } as const;
  return { key: 'secondary:grounds', params: { list: SECONDARY_LIST, condition } };
}

/** It is raised whatever the hidden genes hold, and so tells nothing of them. */
function scopePoints({ secondary: { genes, basis } }: Measured): Point[] {
  if (basis === 'list' || genes.length === 0) return [];
  const text = { key: 'secondary:point.scope', params: { genes: genes.join(', ') } } as const;
  return [{ kind: 'secondary_scope', level: 'limitation', text, printed: null, qualifies: false }];
}

/** Such a finding would be told without consent, and would make the result positive. */
function unmarkedPoints(report: ReportFacts, { secondary }: Measured): Point[] {
  return weighFindings(report)
    .standing.filter((finding) => !finding.is_secondary && genesOf(finding).length > 0)
    .filter((finding) => genesOf(finding).every((gene) => seemsSecondary(gene, secondary)))
    .map((finding) => ({
      kind: 'unmarked_secondary',
      subject: findingKey(finding),
      level: 'limitation',
      text: {
        key: 'secondary:point.unmarked',
        params: { finding: findingName(finding), list: SECONDARY_LIST },
      },
      printed: null,
      qualifies: false,
      variantId: 'row' in finding ? finding.row.id : undefined,
    }));
}

/** The mark takes a finding out of the result, and without consent out of the report. */
async function relatedPoints(
  context: VariantReader,
  report: ReportFacts,
  measured: Measured,
): Promise<Point[]> {
  const { asked } = measured.secondary;
  const quiet = { level: 'limitation', printed: null, qualifies: false } as const;
  const marked = new Set(report.notes.variants.flatMap((each) => (each.is_secondary ? each.variant_id : [])));
  const shown = report.findings
    .filter((finding) => finding.is_secondary && finding.confirmation !== 'not_confirmed')
    .filter((finding) => genesOf(finding).some((gene) => asked.includes(gene)))
    .map((finding): Point => ({
      ...quiet,
      kind: 'related_secondary',
      subject: findingKey(finding),
      text: { key: 'secondary:point.related', params: { finding: findingName(finding) } },
      variantId: 'row' in finding ? finding.row.id : undefined,
    }));
  const hiddenGenes = [
    ...(marked.size > 0 ? await hiddenRows(context, measured) : []).flatMap(({ id, gene }) =>
      marked.has(id) ? (gene ?? []) : [],
    ),
    ...report.notes.findings.flatMap((each) => (report.findings.includes(each) ? [] : genesOf(each))),
  ];
  const count = hiddenGenes.filter((gene) => asked.includes(gene)).length;
  const hidden: Point = {
    ...quiet,
    kind: 'hidden_related',
    text: { key: 'secondary:point.hiddenRelated', params: { findings: count } },
  };
  return count > 0 ? [...shown, hidden] : shown;
}

/** `earlier` are the draft's other points: a variant gets one. */
export async function secondaryPoints(
  context: VariantReader,
  report: ReportFacts,
  earlier: Point[],
): Promise<Point[]> {
  const { measured, notes } = report;
  if (!measured) return [];
  const ofMarks = [...unmarkedPoints(report, measured), ...(await relatedPoints(context, report, measured))];
  if (measured.secondary.genes.length === 0) return ofMarks;
  if (notes.consent === 'declined') return [...scopePoints(measured), ...ofMarks];

  const settled = new Set([
    ...notes.included.map(({ variant_key }) => variant_key),
    ...earlier.flatMap(({ kind, subject }) => (kind === 'variant' ? subject : [])),
  ]);
  const leftOut = [
    ...new Map((await reportableCalls(context, measured)).map((call) => [call[0].id, call])).values(),
  ].filter(([row]) => !settled.has(row.id));
  if (notes.consent === 'given')
    return [...ofMarks, ...leftOut.map(([row, gene]) => setAsidePoint(row, groundsOf(gene), true))];
  if (leftOut.length === 0) return ofMarks;
  const params = { list: SECONDARY_LIST, variants: someOf(leftOut.map(([row]) => formatVariant(row))) };
  return [
    ...ofMarks,
    {
      kind: 'secondary_unasked',
      level: 'note',
      text: { key: 'secondary:point.unasked', params },
      printed: null,
    },
  ];
}
