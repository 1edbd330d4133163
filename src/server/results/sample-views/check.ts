// What would become of samples that are about to be made, so that nothing is refused after an upload or a price.
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { SampleCheck, samples } from '../../../core/contract/samples.js';
import { filesOfReadSets } from '../../../core/fastq/group.js';
import { groupByName, matchNames } from '../../../core/format/namesakes.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { requireProject, type Scope } from '../../laboratory/access/projects.js';
import { fileUses, visibleSamples, type SampleRow } from '../../laboratory/access/samples.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { loadReadSets } from '../../laboratory/samples/read-sets.js';
import { fold } from '../../platform/database/values.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { analysisRefusal } from '../analyses/refusal.js';

type Planned = ParsedInputOf<typeof samples.check>['samples'][number];

function outcomeFor(sample: SampleRow, held: number[], given: number[]): SampleCheck['outcome'] {
  if (sample.import_file_id !== null) return 'refused';
  if (held.length === 0) return sample.status === 'open' ? 'join' : 'refused';
  return held.toSorted().join() === given.toSorted().join() ? 'done' : 'refused';
}

function sampleFacts(sample: SampleRow): SampleCheck['sample'] {
  const { full_name, year_of_birth, internal_id } = patientOf(sample);
  const { id, name, type_vc, type_hs } = sample;
  return { id, name, type_vc, type_hs, full_name, year_of_birth, internal_id };
}

/** The project's samples that have any of the files already. */
async function holdersOf(context: Scope, projectId: number, planned: Planned[]) {
  const wanted = new Set(planned.flatMap(({ file_ids }) => file_ids));
  const uses = await context.db
    .selectFrom(fileUses(context))
    .select(['id', 'name', 'file_id'])
    .where('project_id', '=', projectId)
    .execute();
  return uses.filter(({ file_id }) => wanted.has(file_id ?? 0));
}

export async function checkSamples(
  context: Scope & Pick<Context, 'config' | 'language'>,
  input: ParsedInputOf<typeof samples.check>,
): Promise<ReplyOf<typeof samples.check>> {
  const project = await requireProject(context, input.project_id);
  const names = input.samples.map(({ name }) => name);
  const existing = await visibleSamples(context)
    .selectAll()
    .where('project_id', '=', project.id)
    .where('folded', 'in', names.map(fold))
    .execute();
  const matches = matchNames(names, existing);
  const existingAlike = groupByName(existing);
  const plannedAlike = groupByName(input.samples);
  const readSets = await loadReadSets(
    context.db,
    existing.map(({ id }) => id),
  );
  const holders = await holdersOf(context, project.id, input.samples);
  const refusalOf = analysisRefusal(context, project);

  function nameProblem(name: string, sample: SampleRow | undefined): Message {
    const planned = plannedAlike.get(fold(name)) ?? [];
    const listed = (items: { name: string }[]) => ({ names: items.map((each) => each.name).join(', ') });
    if (sample) return { key: 'server:sample.nameTaken', params: { name: sample.name } };
    return planned.length > 1
      ? { key: 'core:upload.alikeNames', params: listed(planned) }
      : { key: 'core:upload.whichNamesake', params: listed(existingAlike.get(fold(name)) ?? []) };
  }

  const results: SampleCheck[] = [];
  for (const { name, file_ids, imported } of input.samples) {
    const sample = matches.get(name);
    const isAlone = plannedAlike.get(fold(name))?.length === 1 && !existingAlike.has(fold(name));
    let outcome: SampleCheck['outcome'] = isAlone ? 'create' : 'refused';
    if (sample) outcome = outcomeFor(sample, filesOfReadSets(readSets.get(sample.id) ?? []), file_ids);
    const others = holders.filter(({ id, file_id }) => id !== sample?.id && file_ids.includes(file_id ?? 0));
    const planned = {
      panel_id: sample?.panel_id ?? null,
      type_vc: input.type_vc ?? sample?.type_vc,
      type_hs: input.type_hs ?? sample?.type_hs,
      reference: sample?.reference ?? null,
      isVcf: imported === 'vcf',
    };
    results.push({
      name,
      outcome,
      detail: outcome === 'refused' ? translate(context.language, nameProblem(name, sample)) : null,
      sample: sample ? sampleFacts(sample) : null,
      files_also_in: [...new Set(others.map((other) => other.name))],
      analysis_refusal: await refusalOf(planned),
    });
  }
  return { results };
}
