import type { annotation } from '../../../core/contract/annotation.js';
import { toFailure } from '../../../core/errors.js';
import { translate } from '../../../core/i18n/translate.js';
import { resolveVariant } from '../../../pipeline/resolve-variant.js';
import { requireProject } from '../../laboratory/access/projects.js';
import { visibleSamples } from '../../laboratory/access/samples.js';
import { askedReference } from '../../laboratory/projects/reference.js';
import { taskView } from '../../platform/jobs/views.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { withAnnotator } from '../genes/annotators.js';
import { startReannotation } from './reannotate.js';

export const annotationRoutes: Handlers<typeof annotation> = {
  async reannotateSample(context, input) {
    const { job, isNew } = await startReannotation(context, input);
    return { task: taskView(job, context.language), is_new: isNew };
  },

  async reannotateProject(context, input) {
    const project = await requireProject(context, input.id);
    const samples = await visibleSamples(context)
      .select('samples.id')
      .where('samples.project_id', '=', project.id)
      .where('samples.annotation_run_id', 'is not', null)
      .orderBy('samples.id')
      .execute();
    const results = [];
    for (const { id } of samples) {
      try {
        const { job, isNew } = await startReannotation(context, { ...input, id });
        results.push({ sample_id: id, task: taskView(job, context.language), is_new: isNew, detail: null });
      } catch (error) {
        const failure = toFailure(error);
        if (failure.key === 'core:error.unexpected') throw error;
        results.push({
          sample_id: id,
          task: null,
          is_new: false,
          detail: translate(context.language, failure),
        });
      }
    }
    return { count: results.length, results };
  },

  async resolve(context, { query, ...asked }) {
    const { home } = context.config;
    const reference = await askedReference(context, asked);
    const { variants, warnings } = await withAnnotator(context, reference, (annotator) =>
      resolveVariant(query, annotator, home),
    );
    return {
      count: variants.length,
      results: variants.map((variant) => ({ ...variant })),
      assembly: reference.assembly,
      warnings: warnings.map((warning) => translate(context.language, warning)),
    };
  },
};
