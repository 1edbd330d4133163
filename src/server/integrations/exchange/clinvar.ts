// Gathers a ClinVar submission from the reports that stand.
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { exchange, Submission } from '../../../core/contract/exchange.js';
import { InputError } from '../../../core/errors.js';
import { translator } from '../../../core/i18n/translate.js';
import { requireProject } from '../../laboratory/access/projects.js';
import { visibleSamples } from '../../laboratory/access/samples.js';
import type { Context } from '../../platform/requests/handler.js';
import { reportNumber } from '../../reporting/drafts/report-number.js';
import { obstacleTo, recordsOf, tumourCondition, type Sighting } from './clinvar-records.js';
import { readSigned, withoutEmpties } from './files.js';
import { isMeasurement, reportedIn } from './signed-findings.js';

type Request = ParsedInputOf<typeof exchange.clinvar>;

const MAX_RECORDS = 10_000;
/** The PubMed ids of the ACMG/AMP and the AMP/ASCO/CAP guidelines. */
const GUIDELINES = { germline: '25741868', somatic: '27993330' };

/** Each closed sample's last, oldest first. That of a reopened sample is in doubt. */
function standingReports(context: Context, projectId: number | undefined) {
  const latest = context.db
    .selectFrom('signed_reports')
    .select((eb) => eb.fn.max('id').as('id'))
    .groupBy('sample_id');
  return visibleSamples(context)
    .innerJoin('signed_reports', 'signed_reports.sample_id', 'samples.id')
    .select(['sample_id', 'samples.project_id', 'version', 'content_sha256'])
    .where('signed_reports.id', 'in', latest)
    .where('samples.status', 'not in', ['open', 'error'])
    .where('samples.is_control', '=', 0)
    .$if(projectId !== undefined, (query) => query.where('samples.project_id', '=', projectId ?? 0))
    .orderBy('signed_reports.id')
    .execute();
}

const isChosen = (
  { reported: { tier, pathogenClass, isOfTumour } }: Sighting,
  { tiers, classes }: Request,
) =>
  isOfTumour ? tiers.includes(tier ?? 0) : pathogenClass !== undefined && classes.includes(pathogenClass);

export function submissionOf(
  all: Sighting[],
  request: Request,
): { submission: object | null; records: number; unfit: Sighting[] } {
  const isSomatic = request.kind === 'somatic';
  const byVariant = new Map<string, Sighting[]>();
  for (const sighting of all) {
    const { reported, report } = sighting;
    if (reported.isRefuted || reported.isOfTumour !== isSomatic || isMeasurement(reported)) continue;
    const key = [report.result?.assembly, reported.key, isSomatic && tumourCondition(report)].join();
    byVariant.set(key, [...(byVariant.get(key) ?? []), sighting]);
  }
  const chosen = [...byVariant.values()].filter((sightings) => isChosen(sightings.at(-1)!, request));
  const unfit = chosen.map((sightings) => sightings.at(-1)!).filter(obstacleTo);
  const records = chosen.filter((sightings) => !obstacleTo(sightings.at(-1)!)).flatMap(recordsOf);
  if (records.length > MAX_RECORDS)
    throw new InputError('exchange:tooManyRecords', { records: records.length, limit: MAX_RECORDS });
  const submission = {
    assertionCriteria: { db: 'PubMed', id: GUIDELINES[request.kind] },
    [isSomatic ? 'clinicalImpactSubmission' : 'germlineSubmission']: records,
  };
  return {
    submission: records.length > 0 ? withoutEmpties(submission) : null,
    records: records.length,
    unfit,
  };
}

export async function clinvarSubmission(context: Context, request: Request): Promise<Submission> {
  const t = translator(context.language);
  if (request.project_id) await requireProject(context, request.project_id);
  const sightings: Sighting[] = [];
  const unread: Submission['left_out'] = [];
  for (const { sample_id, project_id, version, content_sha256 } of await standingReports(
    context,
    request.project_id,
  )) {
    if (content_sha256 === null) {
      unread.push({
        report: reportNumber(sample_id, version),
        finding: '',
        reason: t('exchange:leftOut.only_files'),
      });
      continue;
    }
    const whole = await readSigned(context.db, sample_id, version);
    // Thousands of reports are held at once, so without their long lists.
    const report = {
      ...whole,
      points: [],
      limits: [],
      gene_lists: [],
      result: whole.result && { ...whole.result, coverage: [], genes_examined: null },
    };
    if (report.findings.length > 0) context.accessed.samples.set(sample_id, project_id);
    sightings.push(...reportedIn(report).map((reported) => ({ reported, report })));
  }
  const { submission, records, unfit } = submissionOf(sightings, request);
  const leftOut = unfit.map((each) => ({
    report: each.report.number,
    finding: each.reported.name,
    reason: t(`exchange:leftOut.${obstacleTo(each)}`),
  }));
  return { submission: submission as Submission['submission'], records, left_out: [...leftOut, ...unread] };
}
