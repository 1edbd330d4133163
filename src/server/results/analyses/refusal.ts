import type { SampleCheck } from '../../../core/contract/samples.js';
import { InputError } from '../../../core/errors.js';
import { translate } from '../../../core/i18n/translate.js';
import type { ProjectRow } from '../../laboratory/access/projects.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { defaultKinds } from '../../laboratory/panels/settings.js';
import type { Context } from '../../platform/requests/handler.js';
import { currentReference, panelOf } from './request.js';

type Refusal = SampleCheck['analysis_refusal'];

/** A type or a method that is left out is the panel's. */
interface PlannedSample
  extends Pick<SampleRow, 'panel_id' | 'reference'>, Partial<Pick<SampleRow, 'type_vc' | 'type_hs'>> {
  isVcf: boolean;
}

/** Any other refusal is the project's: its panel or its reference. */
const FIELDS: Record<string, NonNullable<Refusal>['field'] | undefined> = {
  'server:panel.otherType': 'type_vc',
  'server:panel.primersRequired': 'type_hs',
};

/** Gives a function that says why a sample of the project could not be analysed, by the analysis's own checks. */
export function analysisRefusal(
  context: Pick<Context, 'caller' | 'config' | 'db' | 'language'>,
  project: ProjectRow,
): (sample: PlannedSample) => Promise<Refusal> {
  async function refusalOf(sample: PlannedSample): Promise<Refusal> {
    const kinds = await defaultKinds(context, sample.panel_id ?? project.panel_id);
    const settled = {
      panel_id: sample.panel_id,
      type_vc: sample.type_vc ?? kinds.type_vc,
      type_hs: sample.type_hs ?? kinds.type_hs,
    };
    try {
      await panelOf(context, project, settled, sample.isVcf);
      await currentReference(context, project, sample);
      return null;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { field: FIELDS[error.key] ?? 'project_id', detail: translate(context.language, error) };
    }
  }

  // The samples of a run are nearly all alike.
  const known = new Map<string, Refusal>();
  return async (sample) => {
    const key = JSON.stringify(sample);
    if (!known.has(key)) known.set(key, await refusalOf(sample));
    return known.get(key) ?? null;
  };
}
