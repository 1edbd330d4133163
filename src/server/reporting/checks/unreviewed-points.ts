// Calls that are known to matter, and that the report leaves out.
import { sourceVersions } from '../../../core/analysis/reference.js';
import { VaryaError } from '../../../core/errors.js';
import { isPositiveBiomarker } from '../../../core/findings/biomarker.js';
import { kindOfRow } from '../../../core/findings/registry.js';
import { REPEAT } from '../../../core/findings/repeat.js';
import { STRUCTURAL } from '../../../core/findings/structural.js';
import { formatVariant, isDoubtful } from '../../../core/format/variant-cell.js';
import type { Message, MessageParams } from '../../../core/i18n/translate.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { isExamined } from '../../results/coverage/examined-genes.js';
import { referenceOf } from '../../results/genes/annotators.js';
import { someOf } from '../../results/genes/symbols.js';
import { quoteName } from '../../results/parquet/duckdb.js';
import { Parameters } from '../../results/parquet/engine.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { VariantView } from '../../results/variants/variant-view.js';
import { reviewJoins } from '../../review/interpretation/review-joins.js';
import { hidingJoin } from '../../review/secondary/declined.js';
import { seemsSecondary, guessedGenes } from '../../review/secondary/scope.js';
import { inheritedInSeries } from '../../review/series/rules.js';
import type { Measured, ReportFacts } from '../drafts/content.js';
import type { Point } from '../drafts/point.js';

const CLASS_COLUMNS = [
  'clinvar_CLNSIG',
  'clinvar_CLNSIGCONF',
  'clinvar_ONC',
  'clinvar_SCI',
  'panel_class',
  'xMD',
  'xMD_conflict',
] as const;
const NAME_COLUMNS = [
  'chrom',
  'pos',
  'ref',
  'alt',
  'end',
  'kind',
  'gene',
  'genes',
  'gene_parts',
  'cdna',
] as const;
const CALL_COLUMNS = ['filter', 'worst_impact', 'exon', 'gnomad_g_max', 'repeat_verdict'] as const;
const BIOMARKER_COLUMNS = ['biomarker', 'tmb', 'msi_percent'] as const;
const READ_COLUMNS = [
  ...BIOMARKER_COLUMNS,
  ...CLASS_COLUMNS,
  ...NAME_COLUMNS,
  ...CALL_COLUMNS,
  'xMD_relevance',
] as const;
/** Only `id` and the `READ_COLUMNS` are read. */
type Call = VariantRow;

const COMMON_FREQUENCY = 0.01;

const termsOf = (text: string | null | undefined) => text?.split(/,_|[&|/]/) ?? [];
const hasTerm = (text: string | null | undefined, pattern: RegExp) =>
  termsOf(text).some((term) => pattern.test(term));

/** Of `Pathogenic(40)|Uncertain_significance(1)`: one dissenting submitter must not hide a variant. */
function isMostlyPathogenic(submissions: string | null): boolean {
  let pathogenic = 0;
  let all = 0;
  for (const [, term = '', count] of submissions?.matchAll(/([^&|(]+)\((\d+)\)/g) ?? []) {
    all += Number(count);
    if (/^_?(likely_)?pathogenic/i.test(term)) pathogenic += Number(count);
  }
  return pathogenic > 0 && 2 * pathogenic >= all;
}

/** Few large events are in any catalogue, so one that breaks a gene needs a person's word, unless it is common or benign. */
function isDisruptiveEvent(call: Call): boolean {
  const isKnownHarmless = (call.gnomad_g_max ?? 0) >= COMMON_FREQUENCY || /^CLASS[12]_/.test(call.xMD ?? '');
  const breaksGene = call.worst_impact === 'HIGH' || call.exon !== null;
  return kindOfRow(call) === STRUCTURAL && !isDoubtful(call) && breaksGene && !isKnownHarmless;
}

/** Who says that it matters. The laboratory's milder class does not hide ClinVar's, since this case may differ. */
function groundsOf(call: Call, isSomatic: boolean, hotspotKeys: string[]): Message | undefined {
  const own = `${call.xMD}&${call.xMD_conflict}`;
  const grounds = {
    laboratory: hasTerm(own, /^CLASS[45]_/),
    laboratoryTier: isSomatic && ((call.xMD_relevance ?? 4) <= 2 || hasTerm(own, /^II?$/)),
    expertPanel: hasTerm(call.panel_class, /^(likely_)?pathogenic$/i),
    clinvar: hasTerm(call.clinvar_CLNSIG, /^(likely_)?pathogenic$/i),
    clinvarMostly: isMostlyPathogenic(call.clinvar_CLNSIGCONF),
    clinvarSomatic:
      isSomatic &&
      (hasTerm(call.clinvar_ONC, /^(likely_)?oncogenic$/i) || hasTerm(call.clinvar_SCI, /^Tier_II?_/)),
    hotspot: hotspotKeys.includes(call.id),
    biomarker: isPositiveBiomarker(call) && !isDoubtful(call),
    possibleBiomarker: isPositiveBiomarker(call),
    largeEvent: isDisruptiveEvent(call),
    repeat: /^(pathogenic|carrier|uncertain|intermediate)$/.test(call.repeat_verdict ?? ''),
    unmeasuredRepeat: call.repeat_verdict === 'not_measured',
  };
  const [name] = Object.entries(grounds).find(([, holds]) => holds) ?? [];
  return name ? { key: `signing:grounds.${name}` } : undefined;
}

/** More than matter, whatever their filter status: `groundsOf` decides. */
async function classedCalls(
  services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  result: Measured,
  hotspotKeys: string[],
): Promise<Call[]> {
  const view = await VariantView.open(services, result, [
    await hidingJoin(services, result),
    ...(await reviewJoins(services, result)),
  ]);
  return services.variants.use(async (duckDb) => {
    await view.prepare(duckDb);
    const parameters = new Parameters();
    const classes = `concat_ws('&', ${CLASS_COLUMNS.map(quoteName).join(', ')})`;
    const keys = ['', ...hotspotKeys].map((key) => parameters.add(key)).join(', ');
    return duckDb.rows<Call>(
      `select id, ${READ_COLUMNS.map(quoteName).join(', ')} from ${view.rows([...READ_COLUMNS])}
       where regexp_matches(${classes}, '(?i)pathog|oncogenic|tier_') or coalesce("xMD_conflict", "xMD", "xMD_relevance"::VARCHAR) is not null
         or id in (${keys}) or biomarker is not null or regexp_matches(alt, '[^A-Za-z]')
       order by ordinal`,
      parameters,
    );
  });
}

export function setAsidePoint(call: Call, grounds: Message, isSecondary: boolean): Point {
  const params = { variant: formatVariant(call), grounds };
  return {
    kind: 'variant',
    subject: call.id,
    level: 'limitation',
    text: { key: 'signing:point.variant', params },
    printed: isSecondary ? null : { key: 'signing:printed.variant', params },
    qualifies: false,
    variantId: call.id,
  };
}

export async function unreviewedPoints(services: VariantReader, report: ReportFacts): Promise<Point[]> {
  const { measured, notes, sample } = report;
  if (!measured) return [];
  const hotspotKeys = (measured.qc.hotspots ?? []).flatMap(({ passed }) => passed);
  const included = new Set(notes.included.map(({ variant_key }) => variant_key));
  const secondary = new Set(notes.variants.flatMap((each) => (each.is_secondary ? each.variant_id : [])));
  const isSomatic = sample.type_vc === 'somat';
  const leftOut = (await classedCalls(services, measured, hotspotKeys)).filter(({ id }) => !included.has(id));
  const inherited = await inheritedInSeries(
    services,
    measured,
    leftOut.map(({ id }) => id),
  );
  const mayBeDeclined = notes.consent === 'declined' ? guessedGenes(measured.secondary) : [];
  const points: Point[] = [];
  const uncertain: string[] = [];
  let unexamined = 0;
  for (const call of leftOut) {
    const grounds = groundsOf(call, isSomatic, hotspotKeys);
    if (call.pos !== null && !isExamined(measured.examined, call.genes ?? call.gene)) {
      if (grounds) unexamined++;
    } else if (grounds) {
      const isSecondary =
        secondary.has(call.id) ||
        inherited.has(call.id) ||
        seemsSecondary(call.gene, measured.secondary) ||
        mayBeDeclined.includes(call.gene ?? '');
      points.push(setAsidePoint(call, grounds, isSecondary));
    } else if (call.xMD === 'CLASS3_VUS' || (isSomatic && call.xMD_relevance === 3)) {
      uncertain.push(formatVariant(call));
    }
  }
  const isUnjudged = (call: Call) =>
    kindOfRow(call) === REPEAT && (call.repeat_verdict ?? 'unjudged') === 'unjudged';
  const unjudged = leftOut.filter((call) => isUnjudged(call) && isExamined(measured.examined, call.genes));
  if (unjudged.length > 0) {
    const params = { repeats: someOf(unjudged.map((call) => formatVariant(call))) };
    const text = { key: 'signing:point.unjudgedRepeats', params } as const;
    points.push({ kind: 'source', subject: 'repeats', level: 'limitation', text });
  }
  // Whether to report these is the laboratory's policy and the patient's consent, so only the signer is told.
  const tell = (kind: string, params: MessageParams) =>
    points.push({ kind, level: 'note', text: { key: `signing:point.${kind}`, params }, printed: null });
  if (uncertain.length > 0) tell('uncertain_left_out', { variants: someOf(uncertain) });
  if (unexamined > 0) tell('unexamined', { calls: unexamined });
  return points;
}

async function installedVersions(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  { sample }: Measured,
): Promise<Record<string, string | undefined>> {
  try {
    return sourceVersions(await referenceOf(services, sample));
  } catch (error) {
    // A reference that has been taken away holds nothing newer.
    if (error instanceof VaryaError) return {};
    throw error;
  }
}

/** Finding no known pathogenic call says nothing where ClinVar was missing, and less where it is out of date. */
export async function sourcePoints(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  { measured }: ReportFacts,
): Promise<Point[]> {
  if (!measured) return [];
  const sources = fromJson(measured.run.sources);
  const missing = (['genes', 'clinvar'] as const).filter((source) => !(source in sources));
  const points = missing.map((source): Point => ({
    kind: 'source',
    subject: source,
    level: 'limitation',
    text: { key: `report:candidates.without.${source}` },
  }));
  const used = sources.clinvar;
  const { clinvar: installed, repeats } = await installedVersions(services, measured);
  if (used && installed && used !== installed)
    points.push({
      kind: 'outdated',
      level: 'limitation',
      text: { key: 'signing:point.outdated', params: { used, installed } },
    });
  if (measured.kindsFound.has(REPEAT.name) && repeats && sources.repeats !== repeats)
    points.push({
      kind: 'outdated',
      subject: 'repeats',
      level: 'limitation',
      text: { key: 'signing:point.outdatedRepeats' },
    });
  for (const [at, params] of (measured.provenance.imported?.other_names ?? []).entries())
    points.push({
      kind: 'other_name',
      subject: String(at + 1),
      level: 'limitation',
      text: { key: 'signing:point.other_name', params },
      // It may be another patient's name.
      printed: null,
      qualifies: false,
    });
  return points;
}
