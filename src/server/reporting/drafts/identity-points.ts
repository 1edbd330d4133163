// Whether the reads are those of the person whom the report names.
import { sql } from 'kysely';
import { findMixUps, type Identity } from '../../../genomics/quality/mix-ups.js';
import type { Scope } from '../../laboratory/access/projects.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { formerValues, runsOf } from '../../laboratory/samples/former-values.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { comparePairs } from '../../results/identity/pairs.js';
import { loadResults, type Result } from '../../results/published/results.js';
import { deletedParents, deletedParentWarning } from '../../review/families/deleted-parents.js';
import { pairWarnings } from '../../review/families/kinship.js';
import { loadKin } from '../../review/families/pedigree.js';
import type { Measured, ReportFacts } from './content.js';
import type { Point } from './point.js';

/** A plate's worth of those that were handled together. The nearest by id are taken. */
const MAX_RUN_MATES = 384;
const MAX_MATES_WITHOUT_RUN = 96;

async function sexPoints(db: Database, { sample, analysis }: Measured): Promise<Point[]> {
  const inferred = fromJson(analysis.qc_summary).inferred_sex;
  const declared = [sample.gender, ...(await formerValues(db, sample.id, 'gender'))].find(
    (sex) => sex !== 'unknown' && sex !== inferred,
  );
  if (inferred === 'unknown' || !declared) return [];
  const params = {
    declared: { key: `qc:sex.${declared}` },
    inferred: { key: `qc:sex.${inferred}` },
  } as const;
  const key = declared === sample.gender ? 'signing:identity.sex' : 'signing:identity.formerSex';
  return [{ kind: 'sex', level: 'limitation', text: { key, params } }];
}

type Subject = SampleRow & { result: Result; formerPatient: string | null };

/** The sample's run, and every sample that is or was said to be of one of the run's patients, even in the trash. */
async function subjectsAround(db: Database, sample: SampleRow): Promise<Subject[]> {
  const former = sql<string | null>`(select min(value) from former_values
    where sample_id = samples.id and field = 'patient_id')`;
  const analysed = db
    .selectFrom('samples')
    .selectAll()
    .select(former.as('formerPatient'))
    .where((eb) => eb.and({ project_id: sample.project_id, is_control: 0 }))
    .where('annotation_run_id', 'is not', null);
  const runs = await runsOf(db, sample);
  const mates = await analysed
    .where('deleted', 'is', null)
    .where((eb) =>
      eb.or([eb('id', '=', sample.id), runs.length > 0 ? eb('run', 'in', runs) : eb('run', 'is', null)]),
    )
    .orderBy(sql`abs(id - ${sample.id})`)
    .limit(runs.length > 0 ? MAX_RUN_MATES : MAX_MATES_WITHOUT_RUN)
    .execute();
  const patients = ['', ...mates.flatMap((mate) => [mate.patient_id ?? [], mate.formerPatient ?? []].flat())];
  const others = await analysed
    .where((eb) => eb.or([eb('patient_id', 'in', patients), eb(former, 'in', patients)]))
    .where(
      'id',
      'not in',
      idsOf(mates, ({ id }) => id),
    )
    .execute();
  const rows = [...mates, ...others];
  const results = await loadResults(
    db,
    idsOf(rows, (row) => row.annotation_run_id),
  );
  return rows.flatMap((row) => {
    const result = results.get(row.annotation_run_id ?? 0);
    return result ? { ...row, result } : [];
  });
}

export async function swapPoints(
  services: Pick<Services, 'db' | 'storage'>,
  sample: SampleRow,
): Promise<Point[]> {
  // A pair has a check of its own, and its two samples are meant to be alike.
  const subjects = (await subjectsAround(services.db, sample)).filter(({ id }) => id !== sample.normal_id);
  const patientsOf = (subject: Subject) => [subject.patient_id ?? [], subject.formerPatient ?? []].flat();
  const pairs = subjects.flatMap((one, at) =>
    subjects.slice(at + 1).flatMap((other) => {
      const isOnePatient = patientsOf(one).some((patient) => patientsOf(other).includes(patient));
      return one.id === sample.id || other.id === sample.id || isOnePatient ? { one, other } : [];
    }),
  );
  const compared = await comparePairs(
    services,
    pairs.map(({ one, other }) => [one.result, other.result]),
  );
  const mixUps = (patientOf: (subject: Subject) => string | null) => {
    const identities = new Map(
      subjects.map((subject): [Subject, Identity & { row: Subject }] => [
        subject,
        {
          row: subject,
          patient: patientOf(subject),
          run: null,
          declaredSex: 'unknown',
          inferredSex: 'unknown',
        },
      ]),
    );
    return findMixUps(
      [],
      pairs.map(({ one, other }, at) => ({
        sample: identities.get(one)!,
        other: identities.get(other)!,
        pair: compared[at]!,
      })),
    );
  };
  const formerly = mixUps((subject) => subject.formerPatient ?? subject.patient_id);
  const findings = [
    ...mixUps((subject) => subject.patient_id),
    ...formerly.filter(({ kind }) => kind === 'mismatch'),
  ];

  const byOther = new Map<number, Point>();
  for (const { kind, pair, ...found } of findings) {
    const both = [found.sample.row, found.other!.row];
    const other = both.find(({ id }) => id !== sample.id)!;
    // A small panel's likeness may be chance, and a deleted twin is a second upload that was put right.
    const isLinked = other.normal_id !== null && [sample.id, sample.normal_id].includes(other.normal_id);
    const isDoubt =
      kind === 'duplicate' ? pair?.relation === 'same' && !other.deleted && !isLinked : kind !== 'related';
    if (!isDoubt || !both.some(({ id }) => id === sample.id) || byOther.has(other.id)) continue;
    const wording = kind === 'mismatch' ? 'differs' : 'matches';
    byOther.set(other.id, {
      kind: 'swap',
      subject: String(other.id),
      level: 'limitation',
      text: { key: `signing:identity.${wording}`, params: { other: other.name } },
      // The other sample may be another patient's.
      printed: { key: `signing:printed.${wording}` },
    });
  }
  return [...byOther.values()];
}

async function parentPoints(
  context: Scope & Pick<Services, 'storage'>,
  measured: Measured,
): Promise<Point[]> {
  const points: Point[] = [];
  for (const kin of await loadKin(context, measured.sample)) {
    if (kin.role === 'child' || !kin.result) continue;
    const [pair = null] = await comparePairs(context, [[measured, kin.result]]);
    const [text] = pairWarnings(kin, pair);
    // Whether a family is told of this is the geneticist's decision, so the report only withdraws the trio's evidence.
    const printed = { key: 'signing:printed.parent' } as const;
    if (text) points.push({ kind: 'parent', subject: kin.role, level: 'limitation', text, printed });
  }
  return points;
}

async function deletedParentPoints(db: Database, sample: SampleRow): Promise<Point[]> {
  return (await deletedParents(db, sample)).map((parent) => ({
    kind: 'deleted_parent',
    subject: parent.role,
    level: 'limitation',
    text: deletedParentWarning(parent),
    printed: { key: `signing:printed.deleted_parent.${parent.role}` },
  }));
}

export async function identityPoints(
  context: Scope & Pick<Services, 'storage'>,
  { measured }: ReportFacts,
): Promise<Point[]> {
  if (!measured || measured.sample.is_control) return [];
  return [
    ...(await sexPoints(context.db, measured)),
    ...(await swapPoints(context, measured.sample)),
    ...(await parentPoints(context, measured)),
    ...(await deletedParentPoints(context.db, measured.sample)),
  ];
}
