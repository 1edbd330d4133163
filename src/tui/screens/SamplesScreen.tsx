import type { ReactNode } from 'react';
import { TIMING } from '../../core/contract/limits.js';
import type { Project } from '../../core/contract/projects.js';
import type { Sample } from '../../core/contract/samples.js';
import { EMPTY_VALUE, formatDate, formatNumber, formatPercent } from '../../core/format/values.js';
import { ListScreen } from '../components/ListScreen.js';
import { useEnvironment } from '../environment.js';

export function SamplesScreen({ isActive, project }: { isActive: boolean; project: Project }): ReactNode {
  const { client, t, language, open } = useEnvironment();
  const taskState = ({ task }: Sample) =>
    t(
      task?.status === 'running' && task.stage
        ? `core:stage.${task.stage}`
        : `core:task.${task?.status ?? 'none'}`,
    );
  return (
    <ListScreen<Sample>
      isActive={isActive}
      queryLabel={t('tui:search')}
      empty={t('tui:noSamples')}
      refreshMs={TIMING.taskPollMs}
      fetchPage={(search, page, signal) =>
        client.api.samples.list({ ...page, search, project_id: project.id, ordering: 'name' }, { signal })
      }
      columns={[
        { label: t('core:field.sample'), text: (sample) => sample.name, maxWidth: 28 },
        { label: t('core:field.task'), text: taskState },
        {
          label: t('core:field.variants'),
          text: (sample) => formatNumber(sample.variants_count, language),
          isNumeric: true,
        },
        {
          label: t('core:qc.verdict'),
          text: ({ qc }) => (qc?.verdict ? t(`qc:verdict.${qc.verdict}`) : EMPTY_VALUE),
        },
        {
          label: t('core:qc.mean_dp'),
          text: ({ qc }) => formatNumber(qc?.mean_dp, language),
          isNumeric: true,
        },
        { label: t('core:qc.dp30'), text: ({ qc }) => formatPercent(qc?.dp30, language), isNumeric: true },
        { label: t('core:field.type'), text: (sample) => t(`core:type.${sample.type_vc}`) },
        { label: t('core:field.created'), text: (sample) => formatDate(sample.created) },
      ]}
      notice={(sample) => sample?.task?.error?.detail}
      bindings={({ row: sample }) => [
        {
          keys: ['Enter'],
          label: 'tui:keys.open',
          isHinted: true,
          run: () => sample && open({ screen: 'variants', sample }),
        },
      ]}
    />
  );
}
