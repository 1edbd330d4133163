// Which of a project's samples the items of a batch are.
import type { Sample } from '../../core/contract/samples.js';
import { InputError } from '../../core/errors.js';
import { fold } from '../../core/format/fold.js';
import { groupByName, matchNames } from '../../core/format/namesakes.js';
import { isWaitingForFiles, patientLabel } from '../../core/format/waiting-sample.js';
import type { Translate } from '../../core/i18n/translate.js';
import type { PlannedItem } from './inputs.js';

/** What tells one patient from another. */
const IDENTITY = [
  'full_name',
  'patient_id',
  'internal_id',
  'date_of_birth',
  'year_of_birth',
  'gender',
] as const;
type Identity = Partial<Pick<Sample, (typeof IDENTITY)[number]>>;

/** Notes on each item the name that the project has for it. One that could be either of two samples fails. */
export function matchExisting(items: PlannedItem[], existing: Sample[]): Map<string, Sample> {
  const matches = matchNames(
    items.map(({ name }) => name),
    existing,
  );
  const itemsAlike = groupByName(items);
  const existingAlike = groupByName(existing);
  for (const item of items) {
    item.existingName = matches.get(item.name)?.name;
    if (item.existingName !== undefined) continue;
    const refuse = (key: 'alikeNames' | 'whichNamesake', alike: { name: string }[]) => {
      const names = alike.map(({ name }) => name).join(', ');
      item.failure ??= { kind: 'input', key: `core:upload.${key}`, params: { names } };
    };
    const inBatch = itemsAlike.get(fold(item.name)) ?? [];
    const inProject = existingAlike.get(fold(item.name));
    if (inBatch.length > 1) refuse('alikeNames', inBatch);
    else if (inProject) refuse('whichNamesake', inProject);
  }
  return matches;
}

/** A name that a sequencer's sheet used again must not give one patient another's reads. */
export function requireSamePatient(waiting: Sample, given: Identity): void {
  const isKnown = (value: unknown) => value != null && value !== '' && value !== 'unknown';
  for (const field of IDENTITY) {
    if (!isKnown(waiting[field]) || !isKnown(given[field])) continue;
    const theirs = String(waiting[field]);
    const ours = String(given[field]);
    if (fold(theirs) !== fold(ours))
      throw new InputError('cli:batch.otherPatient', { name: waiting.name, field, theirs, ours });
  }
}

/** Undefined unless the sample waits for files. */
export function joiningNotice(t: Translate, { name }: PlannedItem, sample?: Sample): string | undefined {
  if (!sample || !isWaitingForFiles(sample)) return undefined;
  return `${name}: ${t('core:upload.joins', { sample: patientLabel(sample) })}`;
}
