import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { identity, IdentityFinding } from '../../../core/contract/identity.js';
import { InputError } from '../../../core/errors.js';
import { translate, type Language } from '../../../core/i18n/translate.js';
import type { Fingerprint } from '../../../genomics/quality/fingerprint.js';
import { findMixUps, type Compared, type Finding, type Identity } from '../../../genomics/quality/mix-ups.js';
import { fingerprintComparer } from '../../../genomics/quality/relatedness.js';
import { QC_FILES } from '../../../pipeline/qc/files.js';
import { requireProject } from '../../laboratory/access/projects.js';
import { requireSample, visibleSamples } from '../../laboratory/access/samples.js';
import { idsOf } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { loadResults, readResultJson, type Result } from '../published/results.js';

/** All the pairs of 600 samples. */
const MAX_PAIRS = 180_000;

type Subject = Identity & { id: number; name: string; result: Result };

async function analysedSamples(context: Context, projectId: number): Promise<Subject[]> {
  const rows = await visibleSamples(context)
    .selectAll()
    .where('project_id', '=', (await requireProject(context, projectId)).id)
    .where('is_control', '=', 0)
    .orderBy('id')
    .execute();
  const results = await loadResults(
    context.db,
    idsOf(rows, (row) => row.annotation_run_id),
  );
  return rows.flatMap(({ id, name, run, patient_id: patient, gender: declaredSex, annotation_run_id }) => {
    const result = results.get(annotation_run_id ?? 0);
    if (!result) return [];
    return {
      id,
      name,
      run,
      patient,
      declaredSex,
      inferredSex: fromJson(result.analysis.qc_summary).inferred_sex,
      result,
    };
  });
}

function findingView({ kind, sample, other, pair }: Finding<Subject>, language: Language): IdentityFinding {
  const named = ({ id, name }: Subject) => ({ id, name });
  const wording =
    kind === 'related' || kind === 'duplicate'
      ? pair?.relation
      : kind === 'swapped' && !pair
        ? 'swapped_sex'
        : kind;
  const detail = translate(language, {
    key: `qc:identity.${wording}`,
    params: {
      sample: sample.name,
      other: other?.name ?? '',
      declared: { key: `qc:sex.${sample.declaredSex}` },
      inferred: { key: `qc:sex.${sample.inferredSex}` },
    },
  });
  return { kind, sample: named(sample), other: other && named(other), pair, detail };
}

export const identityRoutes: Handlers<typeof identity> = {
  async check(context, { id, sample_id, run }, { closed }) {
    if (sample_id) await requireSample(context, sample_id);
    const samples = await analysedSamples(context, id);
    const isChosen = (sample: Subject) =>
      (sample_id ?? sample.id) === sample.id && (run ?? sample.run) === sample.run;
    const chosen = samples.filter(isChosen).length;
    const pairs = chosen * (samples.length - chosen) + (chosen * (chosen - 1)) / 2;
    if (pairs > MAX_PAIRS) throw new InputError('qc:identity.tooMany', { samples: samples.length });

    const compare = await fingerprintComparer(samples, ({ result }) =>
      readResultJson<Fingerprint>(context, result, QC_FILES.fingerprint),
    );
    const compared: Compared<Subject>[] = [];
    for (const [index, sample] of samples.entries()) {
      for (const other of samples.slice(index + 1)) {
        // A sample's own patient's samples tell whether it was swapped, so those pairs are always looked at.
        const isOnePatient = sample.patient !== null && sample.patient === other.patient;
        if (isChosen(sample) || isChosen(other) || isOnePatient)
          compared.push({ sample, other, pair: compare(sample, other) });
      }
      await letOthersRun(undefined, { signal: closed });
    }
    const concernsChosen = ({ sample, other }: Pick<Finding<Subject>, 'sample' | 'other'>) =>
      isChosen(sample) || (other !== null && isChosen(other));
    return {
      samples: chosen,
      pairs,
      undecided_pairs: compared.filter((each) => each.pair.relation === 'unknown' && concernsChosen(each))
        .length,
      findings: findMixUps(samples, compared)
        .filter(concernsChosen)
        .map((finding) => findingView(finding, context.language)),
    };
  },
};
