import type { ReactNode } from 'react';
import { hasEnded } from '../../core/contract/jobs.js';
import { TIMING, LIMITS } from '../../core/contract/limits.js';
import type { Project } from '../../core/contract/projects.js';
import type { Sample } from '../../core/contract/samples.js';
import { removedReadsNotice } from '../../core/format/disk.js';
import { knownFaultsAdvice } from '../../core/format/known-faults.js';
import { liftNotice } from '../../core/format/lift.js';
import { closingTexts, isImportedCase, oldCaseNotice } from '../../core/format/old-case.js';
import { pairNotice } from '../../core/format/pairs.js';
import { taskState } from '../../core/format/task-state.js';
import { EMPTY_VALUE, formatDate, formatNumber, formatPercent } from '../../core/format/values.js';
import { importOld } from '../actions/import-old-cases.js';
import { analyse, sampleBindings, uploadFolder } from '../actions/sample.js';
import { ListScreen, useSearch } from '../components/ListScreen.js';
import { useEnvironment } from '../environment.js';
import { useLoad } from '../use-load.js';

/** While something is under way. */
const LIVE_MS = 1000;

export function SamplesScreen({ project }: { project: Project }): ReactNode {
  const environment = useEnvironment();
  const { client, t, language, open, uploads } = environment;
  const query = useSearch();
  const { data: awaiting } = useLoad(
    (signal) =>
      client.api.work.list(
        { project_id: project.id, state: ['awaiting_second'], page_size: LIMITS.pageSize },
        { signal },
      ),
    { refreshMs: () => TIMING.taskPollMs },
  );
  const statusOf = ({ id, status, old_case }: Sample) =>
    t(
      status === 'open' && awaiting?.results.some((each) => each.id === id)
        ? 'work:state.awaiting_second'
        : `${closingTexts(isImportedCase({ old_case }))}${status}`,
    );
  const stateOf = ({ task }: Sample) => (task ? taskState(task, t) : t('core:task.none'));
  return (
    <ListScreen<Sample>
      query={query}
      empty={t('tui:noSamples')}
      refreshMs={(samples) =>
        uploads.isBusy || samples.some(({ task }) => task && !hasEnded(task)) ? LIVE_MS : TIMING.taskPollMs
      }
      fetchPage={(page, signal) =>
        client.api.samples.list(
          { ...page, search: query.text, project_id: project.id, ordering: 'name' },
          { signal },
        )
      }
      columns={[
        { label: t('core:field.sample'), text: (sample) => sample.name, maxWidth: 28 },
        {
          label: t('report:field.full_name'),
          text: (sample) => sample.full_name ?? EMPTY_VALUE,
          maxWidth: 18,
        },
        { label: t('core:field.task'), text: stateOf },
        {
          label: t('core:qc.verdict'),
          text: ({ qc }) => (qc?.verdict ? t(`qc:verdict.${qc.verdict}`) : EMPTY_VALUE),
        },
        {
          label: t('core:field.status'),
          text: (sample) => statusOf(sample) + (sample.waiting_result ? ' *' : ''),
        },
        {
          label: t('core:field.variants'),
          text: (sample) => formatNumber(sample.variants_count, language),
          isNumeric: true,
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
      footnote={(sample) =>
        sample?.task?.error?.detail ??
        (sample && (oldCaseNotice(sample, t) ?? pairNotice(sample, t))) ??
        (sample?.waiting_result
          ? `* ${t('review:waiting.short')}`
          : sample &&
            (knownFaultsAdvice(sample, t) ?? liftNotice(sample, t) ?? removedReadsNotice(sample, t)))
      }
      bindings={(sample) => [
        {
          keys: ['Enter'],
          label: 'tui:keys.open',
          isHinted: true,
          run: () => sample && open({ screen: 'variants', sample }),
        },
        ...sampleBindings(environment, sample, { isHinted: true }),
        {
          keys: ['a'],
          label: 'tui:keys.analyse',
          isHinted: true,
          run: () => sample && environment.act(() => analyse(environment, sample)),
        },
        {
          keys: ['+'],
          label: 'old-cases:key',
          run: () => environment.act(() => importOld(environment, project)),
        },
        {
          keys: ['u'],
          label: 'tui:keys.upload',
          isHinted: true,
          run: () => environment.act(() => uploadFolder(environment, project)),
        },
      ]}
    />
  );
}
