// Turns step 2's rows into samples of a project.
import type { InputOf } from '../../core/contract/endpoint.js';
import type { SampleCheck, samples } from '../../core/contract/samples.js';
import { describeError } from '../../core/sdk/errors.js';
import { uniqueKey } from '../../core/sdk/unique-key.js';
import { api, client } from '../app/client.js';
import { filesOf, samplesOf } from './drafts.js';
import type { Draft, DraftRow } from './state.js';

export function checkRequest(project_id: number, draft: Draft): InputOf<typeof samples.check> {
  const named = [...samplesOf(draft.rows)].filter(([name]) => name !== '');
  return {
    project_id,
    type_vc: draft.type_vc,
    type_hs: draft.type_hs,
    samples: named.map(([name, lanes]) => ({ name, file_ids: filesOf(lanes) })),
  };
}

async function makeSample(
  project_id: number,
  { type_vc, type_hs }: Draft,
  { name, sample }: SampleCheck,
  lanes: DraftRow[],
): Promise<number> {
  const read_sets = lanes.map(({ lane, R1 = 0, R2, I1, I2 }) => ({ lane, R1, R2, I1, I2 }));
  const fields = { read_sets, type_vc, type_hs };
  if (!sample) {
    const request = { ...fields, project_id, name, idempotency_key: uniqueKey() };
    return (await api.samples.create(request, { retry: true })).id;
  }
  // Refused if a colleague has since given it other files, or another name.
  const was = { name: sample.name, file_ids: [] };
  const request = { ...fields, id: sample.id, name: sample.name, file_ids: filesOf(lanes), was };
  return (await api.samples.update(request, { retry: true })).id;
}

/** One that fails does not stop the others. */
export async function makeSamples(
  projectId: number,
  draft: Draft,
  checks: SampleCheck[],
): Promise<{ ids: number[]; fileIds: number[]; failures: string[] }> {
  const samples = samplesOf(draft.rows);
  const made = { ids: [] as number[], fileIds: [] as number[], failures: [] as string[] };
  for (const check of checks) {
    const lanes = samples.get(check.name) ?? [];
    try {
      made.ids.push(await makeSample(projectId, draft, check, lanes));
      made.fileIds.push(...filesOf(lanes));
    } catch (error) {
      made.failures.push(`${check.name}: ${describeError(error, client.language)}`);
    }
  }
  return made;
}
