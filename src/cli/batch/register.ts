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
  { project, fields, replace }: Destination,
  item: PlannedItem,
  send: SendFile,
): Promise<Sample> {
  const { name } = item;
  const read_sets = await sendReadSets(item, send);
  const find = async () =>
    (await api.samples.list({ project_id: project.id, name }, { signal, retry: true })).results[0];
  let existing = await find();
  if (!existing) {
    try {
      return await api.samples.create({ ...fields, project_id: project.id, name, read_sets }, { signal });
    } catch (error) {
      // Another command may have made it just now.
      existing = await find();
      if (!existing) throw error;
    }
  }
  // More lanes, or a mended file, are the same person. Other reads altogether under a name in use may not be.
  const isInUse = existing.result !== null || existing.task?.status !== 'error';
  const sharesFiles = filesOfReadSets(read_sets).some((id) => existing.file_ids.includes(id));
  if (isInUse && existing.file_ids.length > 0 && !sharesFiles && !replace) {
    throw new InputError('cli:batch.otherReads', { name, project: project.name });
  }
  return api.samples.update({ ...fields, id: existing.id, read_sets }, { signal, retry: true });
}
