import { hasEnded } from '../../../core/contract/jobs.js';
import type { Sample } from '../../../core/contract/samples.js';
import { change } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import type { Actions } from '../../components/ActionMenu.js';
import { download } from '../../components/download.js';
import { samplePath } from '../../components/route-objects.js';
import { analyse } from './analysis.js';
import { trashing } from './bulk-actions.js';
import { closingAction } from './closing.js';
import { editSample } from './sample-form.js';

export function sampleActions(sample: Sample, navigate: (path: string) => unknown): Actions {
  const { id, result, task } = sample;
  const isBusy = task !== null && !hasEnded(task);
  const page = (name: string, path: string) => ({
    label: t(`web:tabs.${name}`),
    run: () => navigate(`${samplePath(sample)}/${path}`),
  });
  const freeReads = async () =>
    (await confirm(t('web:samples.removeReads'), t('web:delete'), t('web:samples.removeReadsHelp'))) &&
    change(() => api.analyses.removeReads({ id }), t('web:deleted'));
  return [
    { label: t('web:edit'), run: () => editSample(sample) },
    !isBusy && {
      label: t(result ? 'web:samples.reanalyse' : 'web:samples.analyse'),
      run: () => analyse([sample], 'reanalyze', result !== null),
    },
    !isBusy &&
      result && {
        label: t('web:samples.reannotate'),
        run: () => change(() => api.annotation.reannotateSample({ id }), t('web:samples.started')),
      },
    isBusy && { label: t('web:samples.cancel'), run: () => change(() => api.jobs.cancel({ id: task.id })) },
    result && page('quality', 'quality'),
    result && page('coverage', 'coverage/schema'),
    task && page('log', 'coverage/log'),
    result && { label: t('web:samples.downloadReport'), run: () => download(api.reports.download({ id })) },
    result && {
      label: t('web:samples.downloadVcf'),
      run: () => download(api.analyses.file({ id, name: 'variants.vcf.gz' })),
    },
    !isBusy && closingAction(sample),
    result?.files.includes('reads.bam') && { label: t('web:samples.removeReads'), run: freeReads },
    trashing({ kind: 'samples', items: [sample] }),
  ];
}
