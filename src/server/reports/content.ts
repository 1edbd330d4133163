import type { CoverageRow } from '../../core/analysis/coverage.js';
import type { Qc } from '../../core/analysis/qc.js';
import { panelSettingsSchema, type PanelSettings } from '../../core/contract/panels.js';
import {
  remarksSchema,
  type OtherFinding,
  type Outcome,
  type Remarks,
  type Signature,
} from '../../core/contract/reports.js';
import type { VariantRow } from '../../core/variants/variant.js';
import { COVERAGE_FILES, readCoverageTable } from '../../pipeline/coverage/tables.js';
import { RESULT_FILES } from '../../pipeline/job.js';
import type { Provenance } from '../../pipeline/provenance.js';
import { readQuality } from '../analyses/quality.js';
import {
  loadResults,
  readResultJson,
  resultFileKey,
  resultFileNames,
  type AnalysedSample,
} from '../analyses/results.js';
import { acceptedCriteria, loadDecided } from '../classification/decisions.js';
import { only } from '../database/paging.js';
import type { Context } from '../http/handler.js';
import { conclusionsFor, type Conclusion } from '../mutations/conclusions.js';
import { settingsOf } from '../panels/panels.js';
import { requireProject } from '../projects/access.js';
import type { SampleRow } from '../samples/access.js';
import { sampleViews } from '../samples/views.js';
import { now } from '../services.js';
import { queryVariants } from '../variants/query.js';
import { Selection } from '../variants/selection.js';
import { loadNotes, type Notes } from './notes.js';

/** The first rows of a list that may be too long to print, and how many there are in all. */
export interface Excerpt<Row> {
  rows: Row[];
  count: number;
}

export type CalledFinding = Remarks & { row: VariantRow; known?: Conclusion; criteria: string };
export type Finding = CalledFinding | OtherFinding;

/** What the analysis itself says. */
export interface Measured extends AnalysedSample {
  isStale: boolean;
  qc: Qc;
  gaps: Excerpt<CoverageRow<'gaps'>> | null;
  provenance: Provenance;
}

/** Everything that a report says, apart from its language and layout. */
export interface ReportContent {
  sample: SampleRow;
  projectName: string;
  /** The organization of the project's owner. */
  laboratory: string;
  panel: PanelSettings;
  notes: Notes;
  /** Null for a sample that has no result. */
  measured: Measured | null;
  /** All that was included, with secondary findings whether or not they may be printed. */
  findings: Finding[];
  /** The keys of included variants that this result does not have. */
  noLongerCalled: string[];
  issued: string;
  /** Null for a draft. */
  signing: { status: Outcome; signatures: Signature[] } | null;
}

const MAX_GAPS = 40;

/** Gaps that hide known pathogenic variants come first, then the longest. */
async function worstGaps({ storage }: Context, result: AnalysedSample): Promise<Measured['gaps']> {
  if (!resultFileNames(result).includes(COVERAGE_FILES.gaps)) return null;
  const gaps: Excerpt<CoverageRow<'gaps'>> = { rows: [], count: 0 };
  for await (const batch of readCoverageTable<'gaps'>(
    await storage.localPath(resultFileKey(result, COVERAGE_FILES.gaps)),
  )) {
    gaps.count += batch.length;
    gaps.rows = [...gaps.rows, ...batch]
      .sort((a, b) => (b.pathogenic_count ?? 0) - (a.pathogenic_count ?? 0) || b.bases - a.bases)
      .slice(0, MAX_GAPS);
  }
  return gaps;
}

export async function resultOf({ db }: Context, sample: SampleRow): Promise<AnalysedSample | null> {
  const [result] = (await loadResults(db, [sample.annotation_run_id ?? 0])).values();
  return result ? { ...result, sample } : null;
}

/**
 * The report follows edits of the panel that was analysed, since they need no new analysis. A second reviewer is needed
 * if that panel or the sample's present one asks for it, so that choosing another panel does not lift the rule.
 */
export async function reportSettings(
  context: Context,
  sample: SampleRow,
  result: AnalysedSample | null,
): Promise<PanelSettings> {
  const panelId = sample.panel_id ?? (await requireProject(context, sample.project_id)).panel_id ?? 0;
  const panel = await context.db
    .selectFrom('panels')
    .select(['name', 'settings'])
    .where('id', '=', panelId)
    .executeTakeFirst();
  const present = panel ? settingsOf(panel) : panelSettingsSchema.parse({});
  if (!result) return present;
  const analysed = settingsOf({ settings: result.analysis.panel_settings });
  return {
    ...(panel?.name === result.analysis.panel_name ? present : analysed),
    second_reviewer: present.second_reviewer || analysed.second_reviewer,
  };
}

async function calledFindings(
  context: Context,
  result: AnalysedSample,
  notes: Notes,
): Promise<CalledFinding[]> {
  if (notes.included.length === 0) return [];
  const selection = new Selection(result, { filter: 'in_report = true', ordering: ['-worst_impact'] });
  const { rows } = await queryVariants(context, result, selection, {
    offset: 0,
    limit: notes.included.length,
  });
  const known = await conclusionsFor(
    context,
    result,
    rows.map(({ id }) => id),
  );
  const decided = await loadDecided(context.db, result);
  const remarks = new Map(notes.variants.map((each) => [each.variant_id, each]));
  return rows.map((row) => ({
    ...remarksSchema.parse(remarks.get(row.id) ?? {}),
    row,
    known: known.get(row.id),
    criteria: acceptedCriteria(decided.get(row.id)),
  }));
}

/** A draft's content. Signing sets `signing`. */
export async function gatherReport(context: Context, sample: SampleRow): Promise<ReportContent> {
  const result = await resultOf(context, sample);
  const notes = await loadNotes(context.db, sample.id, result?.analysis.assembly);
  const called = result ? await calledFindings(context, result, notes) : [];
  const calledKeys = new Set(called.map(({ row }) => row.id));
  const project = await requireProject(context, sample.project_id);
  const organization = await context.db
    .selectFrom('organizations')
    .innerJoin('users', 'users.organization_id', 'organizations.id')
    .select('organizations.name')
    .where('users.id', '=', project.owner_id)
    .executeTakeFirst();
  return {
    sample,
    projectName: project.name,
    laboratory: organization?.name ?? '',
    panel: await reportSettings(context, sample, result),
    notes,
    measured: result && {
      ...result,
      isStale: only(await sampleViews(context, [sample])).result?.stale ?? false,
      qc: await readQuality(context, result),
      gaps: await worstGaps(context, result),
      provenance: await readResultJson<Provenance>(context, result, RESULT_FILES.provenance),
    },
    findings: [...called, ...notes.findings],
    noLongerCalled: notes.included
      .map(({ variant_key }) => variant_key)
      .filter((key) => !calledKeys.has(key)),
    issued: now(context),
    signing: null,
  };
}
