// Whether there is a sound result to sign at all.
import { CLOSING_QUESTIONS } from '../../../core/contract/reports.js';
import { FAULT_REMEDIES } from '../../../core/contract/samples.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Services } from '../../platform/services.js';
import { activeJobOf } from '../../results/analyses/start.js';
import { knownFaultsOf } from '../../results/published/known-faults.js';
import { isForOtherNormal } from '../../results/published/normal.js';
import { declinedAlerts } from '../alerts/declined.js';
import { openAlertsOf } from '../alerts/open.js';
import type { ReportFacts } from '../drafts/content.js';
import { EVERY_STATUS, type Point } from '../drafts/point.js';

/** The other checks that can warn have points of their own. */
const WARNED_CHECKS = ['contamination_value', 'percent_at_min_depth'];

const joined = (messages: Message[]) =>
  messages.reduce((one, other): Message => ({ key: 'signing:and', params: { one, other } }));

export async function resultPoints(
  context: Pick<Services, 'db'>,
  { sample, measured }: ReportFacts,
): Promise<Point[]> {
  const named = (key: Message['key']): Message => ({ key, params: { name: sample.name } });
  const points: Point[] = [];
  if (await activeJobOf(context, sample.id))
    points.push({
      kind: 'busy',
      level: 'contradiction',
      text: named('report:closing.busy'),
      statuses: EVERY_STATUS,
    });
  if (!measured)
    return [
      ...points,
      { kind: 'no_result', level: 'contradiction', text: named('server:sample.notAnalysed') },
    ];
  const isUnpaired = await isForOtherNormal(context.db, measured, sample);
  if (measured.isStale)
    points.push({
      kind: isUnpaired ? 'unpaired' : 'stale',
      level: 'contradiction',
      text: named(isUnpaired ? 'pairs:point.unpaired' : 'report:closing.stale'),
      // A test whose normal has failed can itself be closed as failed.
      statuses: isUnpaired ? undefined : EVERY_STATUS,
    });
  return points;
}

const FAULT_KINDS = { update_sources: 'old_source', reanalyse: 'old_analysis', reannotate: 'old_annotation' };

/** One point for them all, named for what is to be done first. */
export function knownFaultPoints({ measured }: ReportFacts): Point[] {
  const found = measured ? knownFaultsOf(measured) : [];
  const remedy = FAULT_REMEDIES.find((each) => found.some((fault) => fault.remedy === each));
  if (!remedy) return [];
  const faults = joined(found.map(({ id }): Message => ({ key: `faults:fault.${id}` })));
  return [
    { kind: FAULT_KINDS[remedy], level: 'limitation', text: { key: 'faults:point', params: { faults } } },
  ];
}

export function qualityPoints({ measured }: ReportFacts): Point[] {
  if (!measured) return [];
  const { verdict, checks } = measured.qc;
  const isFailed = verdict === 'fail';
  const missed = checks.filter((check) =>
    isFailed ? check.verdict === 'fail' : check.verdict === 'warn' && WARNED_CHECKS.includes(check.name),
  );
  if (missed.length === 0 || measured.sample.is_control) return [];
  const figures = joined(missed.map(({ name }): Message => ({ key: `qc:field.${name}` })));
  return [
    {
      kind: 'qc',
      level: 'limitation',
      text: { key: isFailed ? CLOSING_QUESTIONS.qcFailed : 'signing:point.qcWarned', params: { figures } },
      printed: isFailed ? { key: 'report:qc.overridden' } : undefined,
    },
  ];
}

/** An amendment answers the alerts on the version before it, so its signer is shown them. */
export async function alertPoints(
  services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  { sample }: ReportFacts,
): Promise<Point[]> {
  const alerts = await openAlertsOf(services.db, sample.id);
  const declined = alerts.length > 0 ? await declinedAlerts(services, sample.id) : [];
  return alerts
    .filter(({ id }) => !declined.includes(id))
    .map(({ id, kind, gene, cdna, variant_key }) => ({
      kind: 'alert',
      subject: String(id),
      level: 'note',
      text: {
        key: 'signing:point.alert',
        params: {
          about: [gene, cdna ?? variant_key].filter(Boolean).join(' '),
          kind: { key: `review:alert.kind.${kind}` },
        },
      },
      printed: null,
    }));
}
