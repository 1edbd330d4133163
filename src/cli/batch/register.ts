import { TRACKS } from '../../core/analysis/kinds.js';
import type { ReadSetIds, Sample } from '../../core/contract/samples.js';
import { InputError } from '../../core/errors.js';
import { filesOfReadSets } from '../../core/fastq/group.js';
import { isWaitingForFiles } from '../../core/format/waiting-sample.js';
import { rememberedSha256 } from '../../core/node/checksum.js';
import { uniqueKey } from '../../core/sdk/unique-key.js';
import type { Connected } from '../connect.js';
import type { Destination } from './destination.js';
import { requireSamePatient } from './existing.js';
import { filesOf, type PlannedItem } from './inputs.js';
import { checksumsOf, fetchProvenance } from './provenance.js';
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

/** By their checksums, so that other reads are refused before hours of uploading, and the same are not sent again. */
async function requireSignedFiles(connected: Connected, sample: Sample, item: PlannedItem): Promise<void> {
  const { home, signal } = connected;
  const signed = checksumsOf(await fetchProvenance(connected, sample.id));
  const given: string[] = [];
  for (const { path } of filesOf(item)) given.push(await rememberedSha256(path, home, signal));
  const hasSameColumn = (item.imported?.column ?? null) === (sample.imported?.column ?? null);
  if (!hasSameColumn || given.sort().join() !== signed.sort().join())
    throw new InputError('commands/run:closedSample', { name: sample.name });
}

/** Creates the sample, or brings the project's sample of that name up to date. */
export async function registerSample(
  connected: Connected,
  { project, fields, controls, replace }: Destination,
  item: PlannedItem,
  send: SendFile,
): Promise<Sample> {
  const { api, signal } = connected;
  const name = item.existingName ?? item.name;
  const find = async () =>
    (await api.samples.list({ project_id: project.id, name }, { signal, retry: true })).results[0];
  const described = { ...fields, ...item.fields, is_control: controls?.includes(item.name) };
  const known = await find();
  if (known && isWaitingForFiles(known) && !replace) requireSamePatient(known, described);
  if (known && known.status !== 'open') {
    // The server takes this only if it changes nothing.
    const sample = await api.samples.update({ ...described, id: known.id }, { signal, retry: true });
    if (sample.result && !sample.result.stale) {
      await requireSignedFiles(connected, sample, item);
      return sample;
    }
  }

  const further: number[] = [];
  for (const file of item.imported?.further ?? []) further.push((await send(file, 'import')).id);
  const imported = item.imported && {
    file_id: (await send(item.imported.file, 'import')).id,
    column: item.imported.column,
    ...(further.length > 0 && { further }),
  };
  const read_sets = await sendReadSets(item, send);
  const given = { ...described, read_sets, imported };
  let existing = await find();
  if (!existing) {
    try {
      const request = { ...given, project_id: project.id, name, idempotency_key: uniqueKey() };
      return await api.samples.create(request, { signal, retry: true });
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
  // Reads are replaced only under the sample's exact name.
  if (name !== item.name && existing.file_ids.length > 0 && !sharesFiles)
    throw new InputError('server:sample.nameTaken', { name });
  if (isInUse && existing.file_ids.length > 0 && !sharesFiles && !replace && existing.status === 'open') {
    throw new InputError('cli:batch.otherReads', { name, project: project.name });
  }
  // Running the first file again must not drop the sample's large events unasked.
  const losesVcf = existing.imported?.further?.some((id) => !further.includes(id));
  if (imported && losesVcf && !replace) throw new InputError('cli:batch.fewerVcfs', { name });
  return api.samples.update({ ...given, id: existing.id }, { signal, retry: true });
}
