import { TRACKS } from '../../core/analysis/kinds.js';
import type { ReadSetIds, Sample } from '../../core/contract/samples.js';
import { InputError } from '../../core/errors.js';
import { filesOfReadSets } from '../../core/fastq/group.js';
import type { Connected } from '../connect.js';
import type { Destination } from './destination.js';
import type { PlannedItem } from './inputs.js';
import type { SendFile } from './send-files.js';

async function sendReadSets({ readSets }: PlannedItem, send: SendFile): Promise<ReadSetIds[]> {
  const files = filesOfReadSets(readSets);
  // All are awaited, so that none is still moving when the sample is reported as failed.
  const outcomes = await Promise.allSettled(files.map((file) => send(file)));
  const ids = outcomes.map((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value.id;
  });
  return readSets.map((set) => {
    const [R1, R2 = null, I1 = null, I2 = null] = TRACKS.map(
      (track) => set[track] && ids[files.indexOf(set[track])],
    );
    return { lane: set.lane, R1: R1 ?? 0, R2, I1, I2 };
  });
}

/** Creates the sample, or brings the project's sample of that name up to date. */
export async function registerSample(
  { api, signal }: Connected,
  { project, fields, controls, replace }: Destination,
  item: PlannedItem,
  send: SendFile,
): Promise<Sample> {
  const { name } = item;
  const imported = item.imported && {
    file_id: (await send(item.imported.file, 'import')).id,
    column: item.imported.column,
  };
  const read_sets = await sendReadSets(item, send);
  const given = { ...fields, ...item.fields, read_sets, imported, is_control: controls?.includes(name) };
  const find = async () =>
    (await api.samples.list({ project_id: project.id, name }, { signal, retry: true })).results[0];
  let existing = await find();
  if (!existing) {
    try {
      return await api.samples.create({ ...given, project_id: project.id, name }, { signal });
    } catch (error) {
      // Another command may have made it just now.
      existing = await find();
      if (!existing) throw error;
    }
  }
  // More lanes, or a mended file, are the same person. Other reads altogether under a name in use may not be.
  const isInUse = existing.result !== null || existing.task?.status !== 'error';
  const sharesFiles = imported
    ? imported.file_id === existing.imported?.file_id && imported.column === existing.imported.column
    : filesOfReadSets(read_sets).some((id) => existing.file_ids.includes(id));
  if (isInUse && existing.file_ids.length > 0 && !sharesFiles && !replace) {
    throw new InputError('cli:batch.otherReads', { name, project: project.name });
  }
  return api.samples.update({ ...given, id: existing.id }, { signal, retry: true });
}
