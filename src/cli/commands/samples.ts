import { wasOf } from '../../core/contract/edits.js';
import { TASK_STATUSES, type TaskStatus } from '../../core/contract/jobs.js';
import { PATIENT_FIELDS } from '../../core/contract/patient.js';
import {
  CLOSING_STATUSES,
  samples,
  type ClosingStatus,
  type Sample,
  sampleName,
} from '../../core/contract/samples.js';
import { removedReadsNotice } from '../../core/format/disk.js';
import { knownFaultsAdvice } from '../../core/format/known-faults.js';
import { liftNotice } from '../../core/format/lift.js';
import { closingTexts, isImportedCase, oldCaseNotice } from '../../core/format/old-case.js';
import { pairNotice } from '../../core/format/pairs.js';
import { plainText } from '../../core/format/plain-text.js';
import { parentWarnings } from '../../core/sdk/parents.js';
import { readAssignments } from '../assignments.js';
import { requireConsent } from '../confirm.js';
import type { Connected } from '../connect.js';
import { requireProject, requireSamples, sampleOf } from '../find.js';
import { printBulk } from '../output/bulk.js';
import { fields, type Field } from '../output/fields.js';
import { printDone, printPages, printRecord } from '../output/table.js';
import { sayWhatWaits } from '../output/waiting.js';
import { COLUMNS, LISTING, ONE_SAMPLE, oneOf, verb, type Listing, type OneSample } from '../verb.js';
import { close, reopen } from './samples/close.js';
import { coverage } from './samples/coverage.js';
import { family } from './samples/family.js';
import { importOld } from './samples/import-old.js';
import { importTable } from './samples/import.js';
import { log } from './samples/log.js';
import { notLifted } from './samples/not-lifted.js';
import { pedigree } from './samples/pedigree.js';
import { qc } from './samples/qc.js';
import { series } from './samples/series.js';
import { tumourTypes, warnOfUnknownType } from './samples/tumour-types.js';

const BRIEF: Field<Sample>[] = [
  'id',
  'name',
  'project_id',
  { key: 'type_vc', words: 'core:type.' },
  { key: 'task', value: ({ task }) => task?.status ?? 'none', words: 'core:task.' },
  'variants_count',
  { key: 'verdict', value: ({ qc }) => qc?.verdict, words: 'qc:verdict.' },
  { key: 'status', words: (sample) => closingTexts(isImportedCase(sample)) },
  'run',
];

async function show(connected: Connected, sample: Sample): Promise<void> {
  const columns = fields<Sample>(connected, [
    ...BRIEF,
    { key: 'gender', words: 'qc:sex.' },
    'phenotypes',
    ...(['absent_phenotypes', 'familial_variants'] as const).filter((key) => sample[key].length > 0),
    ...(['tumour_type', 'normal_name', 'patient_id', ...PATIENT_FIELDS] as const)
      .filter((key) => sample[key] !== null)
      .map((key) => (key === 'secondary_choice' ? { key, words: 'core:consent.' as const } : key)),
    'created',
    { key: 'error', value: ({ task }) => task?.error?.detail },
  ]);
  printRecord(connected, sample, columns);
  sayWhatWaits(connected, [sample]);
  for (const notice of [
    oldCaseNotice(sample, connected.t),
    pairNotice(sample, connected.t),
    removedReadsNotice(sample, connected.t),
    knownFaultsAdvice(sample, connected.t),
    liftNotice(sample, connected.t),
  ])
    if (notice) connected.say(notice);
  await warnOfUnknownType(connected, sample.tumour_type);
}

/** The normal may be given by its name. */
const EDITS = samples.update.input
  .omit({ id: true, was: true })
  .extend({ normal: sampleName.nullable().optional() });

interface Filters extends Listing {
  project?: string;
  run?: string;
  status?: ClosingStatus;
  task?: TaskStatus;
  knownFaults?: boolean;
}

export const verbs = {
  list: verb<Filters>(
    [
      '--project <name>',
      '--run <name>',
      oneOf('--status <status>', CLOSING_STATUSES),
      oneOf('--task <status>', TASK_STATUSES),
      '--known-faults',
      ...LISTING,
    ],
    async (connected, { project, status, task, knownFaults: known_faults, ...filters }) => {
      const project_id = project === undefined ? undefined : (await requireProject(connected, project)).id;
      const query = {
        ...filters,
        project_id,
        known_faults,
        status: status && [status],
        task_status: task && [task],
      };
      const waiting: Sample[] = [];
      await printPages(
        connected,
        async (page) => {
          const found = await connected.api.samples.list({ ...page, ...query, ordering: 'id' });
          waiting.push(...found.results.filter(({ waiting_result }) => waiting_result));
          return found;
        },
        fields(connected, BRIEF),
      );
      sayWhatWaits(connected, waiting);
    },
  ),

  show: verb<OneSample>([...ONE_SAMPLE, COLUMNS], async (connected, given) =>
    show(connected, await sampleOf(connected, given)),
  ),

  edit: verb<OneSample & { fields: string[] }>([...ONE_SAMPLE, '<fields...>'], async (connected, given) => {
    const { normal, ...edits } = readAssignments(given.fields, EDITS);
    const seen = await sampleOf(connected, given);
    if (normal !== undefined)
      edits.normal_id = normal
        ? (await sampleOf(connected, { sample: normal as string, project: `#${seen.project_id}` })).id
        : null;
    await show(
      connected,
      await connected.api.samples.update({ ...edits, id: seen.id, was: wasOf(seen, edits) }),
    );
  }),

  import: importTable,

  'import-old': importOld,
  pedigree,
  family,
  'tumour-types': tumourTypes,
  qc,
  coverage,
  'not-lifted': notLifted,
  series,
  log,

  cancel: verb<OneSample>(ONE_SAMPLE, async (connected, given) => {
    const { name, task } = await sampleOf(connected, given);
    const isActive = task && task.status !== 'done' && task.status !== 'error';
    const answer = isActive ? await connected.api.jobs.cancel({ id: task.id }) : (task ?? {});
    printDone(
      connected,
      answer,
      connected.t(isActive ? 'commands/samples:cancel.done' : 'commands/samples:cancel.idle', { name }),
    );
  }),

  close,
  reopen,

  delete: verb<{ samples: string[]; project?: string }>(
    ['<samples...>', '--project <name>'],
    async (connected, given) => {
      const found = await requireSamples(connected, given.samples, given.project);
      const names = found.map(({ name }) => name).join(', ');
      for (const line of await parentWarnings(connected.api, found, connected.t))
        connected.say(plainText(line));
      await requireConsent(connected, connected.t('commands/samples:delete.question', { names }));
      const outcome = await connected.api.trash.deleteSamples({ ids: found.map(({ id }) => id) });
      printBulk(connected, outcome, connected.t('cli:done.trashed', { name: names }));
    },
  ),
};
