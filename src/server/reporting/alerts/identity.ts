// A control or another sample of the patient that is analysed after the signing can put a signed report in doubt.
import type { AlertKind } from '../../../core/contract/alerts.js';
import type { Database } from '../../platform/database/open.js';
import type { Services } from '../../platform/services.js';
import { loadAnswers } from '../drafts/answers.js';
import { CONTROL_HAS_DNA, controlPoints } from '../drafts/control-points.js';
import { swapPoints } from '../drafts/identity-points.js';
import { isOpen } from '../drafts/point.js';
import type { ClassChange, Comparison } from './change.js';

/** By sample id: the results of its run's controls and of its patient's other samples. One with neither is left out. */
export async function witnessesBySample(db: Database): Promise<Map<number, number[]>> {
  const samples = await db
    .selectFrom('samples')
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .select(['samples.id', 'project_id', 'owner_id', 'run', 'patient_id', 'is_control', 'annotation_run_id'])
    .where('annotation_run_id', 'is not', null)
    .where((eb) => eb.or([eb('run', 'is not', null), eb('patient_id', 'is not', null)]))
    .orderBy('samples.id')
    .execute();
  type Row = (typeof samples)[number];
  const runOf = ({ owner_id, run }: Row) => run !== null && `run ${owner_id} ${run}`;
  const patientOf = ({ project_id, patient_id }: Row) =>
    patient_id !== null && `patient ${project_id} ${patient_id}`;
  const groups = new Map<string | false, Row[]>();
  for (const sample of samples) {
    const group = sample.is_control ? runOf(sample) : patientOf(sample);
    if (group) groups.set(group, [...(groups.get(group) ?? []), sample]);
  }
  const witnesses = new Map<number, number[]>();
  for (const sample of samples) {
    const others = [runOf(sample), patientOf(sample)]
      .flatMap((group) => groups.get(group) ?? [])
      .flatMap(({ id, annotation_run_id }) => (id === sample.id ? [] : (annotation_run_id ?? [])));
    if (others.length > 0) witnesses.set(sample.id, others);
  }
  return witnesses;
}

export function identityComparison(
  services: Pick<Services, 'db' | 'storage'>,
  witnesses: number[],
): Comparison {
  const { db } = services;
  return {
    state: witnesses,
    // Deleting the sample that spoke against a report does not clear the report.
    hasSpokenSince: () => Promise.resolve(false),
    async changesOf({ sample_id }) {
      const sample = await db
        .selectFrom('samples')
        .selectAll()
        .where('id', '=', sample_id)
        .executeTakeFirstOrThrow();
      const answers = await loadAnswers(db, sample_id);
      const points = [...(await controlPoints(db, sample)), ...(await swapPoints(services, sample))];
      const open = points.filter((point) => isOpen(point, answers));
      const kinds: AlertKind[] = [];
      if (open.some(({ text }) => text.key === CONTROL_HAS_DNA)) kinds.push('control_failed');
      if (open.some(({ kind }) => kind === 'swap')) kinds.push('mix_up');
      return kinds.map((kind): ClassChange => ({
        variant_key: '',
        gene: null,
        cdna: null,
        kind,
        earlier: null,
        later: null,
      }));
    },
  };
}
