import ChevronLeftIcon from '@mui/icons-material/ChevronLeft';
import ChevronRightIcon from '@mui/icons-material/ChevronRight';
import { Alert, Box, IconButton, LinearProgress } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router-dom';
import { isRedoing } from '../../../core/contract/jobs.js';
import { removedReadsNotice } from '../../../core/format/disk.js';
import { knownFaultsAdvice } from '../../../core/format/known-faults.js';
import { isImportedCase, oldCaseNotice } from '../../../core/format/old-case.js';
import { pairNotice } from '../../../core/format/pairs.js';
import { formatDateTime } from '../../../core/format/values.js';
import type { Sample } from '../../../core/contract/samples.js';
import { allPages } from '../../../core/sdk/lookups.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { OUTLASTS_CHANGES } from '../../app/queries.js';
import { ActionButton, ActionMenu } from '../../components/ActionMenu.js';
import { LinkTabs, PageHeader } from '../../components/PageHeader.js';
import { samplePath, useRouteSample } from '../../components/route-objects.js';
import { Note, Warnings } from '../../components/Section.js';
import { lastPlace } from '../variants/last-place.js';
import { PlanChip } from '../work/CaseChips.js';
import { LiftNotice } from './LiftNotice.js';
import { closingAction } from './closing.js';
import { sampleActions } from './sample-actions.js';
import { ClosingChip, TaskChip, VerdictChip } from './StatusChips.js';

const TABS = ['variants', 'quality', 'coverage', 'series', 'family', 'report'] as const;

/** Leads to the same page of the next or the previous analysed sample, with the same filter. */
function Neighbours({ sample }: { sample: Sample }): ReactNode {
  const { t } = useLanguage();
  const navigate = useNavigate();
  const { pathname, search } = useLocation();
  const { project_id } = sample;
  const { data: ids = [] } = useQuery({
    queryKey: ['neighbours', project_id],
    queryFn: async () =>
      (await allPages((page) => api.samples.list({ ...page, project_id }))).flatMap(({ id, result }) =>
        result ? id : [],
      ),
    staleTime: 60_000,
    meta: OUTLASTS_CHANGES,
  });
  const parameters = new URLSearchParams(search);
  parameters.delete('page');
  const sides = [
    { name: 'previous', id: ids.findLast((id) => id > sample.id), Icon: ChevronLeftIcon },
    { name: 'next', id: ids.find((id) => id < sample.id), Icon: ChevronRightIcon },
  ];
  return sides.map(({ name, id, Icon }) => (
    <IconButton
      key={name}
      size="small"
      title={t(`web:samples.${name}`)}
      disabled={!id}
      onClick={() => void navigate(`${pathname.replace(/samples\/\d+/, `samples/${id}`)}?${parameters}`)}
    >
      <Icon />
    </IconButton>
  ));
}

interface Props {
  tab: (typeof TABS)[number];
  /** The page has something to show of a sample that has no result. */
  needsNoResult?: boolean;
  children(sample: Sample): ReactNode;
}

/** The heading and tabs around each page of a sample. */
export function SampleFrame({ tab, needsNoResult, children }: Props): ReactNode {
  const { t } = useLanguage();
  const navigate = useNavigate();
  const { search } = useLocation();
  const found = useRouteSample();
  if (!found) return <LinearProgress aria-label={t('web:loading')} />;
  const { project, sample } = found;
  const { task, result, waiting_result: waiting } = sample;
  const closing = closingAction(sample);
  const tableSearch = tab === 'variants' ? search : (lastPlace(sample.id).search ?? '');
  const tabs = TABS.filter(
    (name) => name === tab || name !== (sample.type_vc === 'somat' ? 'family' : 'series'),
  );
  const about = [
    t(`core:type.${sample.type_vc}`),
    sample.gender !== 'unknown' && t(`qc:sex.${sample.gender}`),
    result?.panel_name,
    sample.normal_id !== null && t('pairs:withNormal', { name: sample.normal_name ?? t('pairs:deleted') }),
    ...sample.phenotypes,
  ];
  return (
    <>
      <PageHeader
        title={sample.name}
        parents={[
          { label: t('web:menu.projects'), to: '/projects' },
          { label: project.name, to: `/projects/${project.id}/samples` },
        ]}
        status={
          <>
            <Neighbours sample={sample} />
            <ClosingChip status={sample.status} isImported={isImportedCase(sample)} />
            <PlanChip sample={sample} />
            {task?.status !== 'done' && <TaskChip task={task} />}
            {sample.qc?.verdict && (
              <VerdictChip verdict={sample.qc.verdict} prefix={`${t('core:qc.verdict')}: `} />
            )}
          </>
        }
      >
        <ActionMenu label={t('web:actions')} actions={sampleActions(sample, navigate)} />
        <ActionButton variant={sample.status === 'open' ? 'contained' : 'outlined'} run={closing.run}>
          {closing.label}
        </ActionButton>
      </PageHeader>
      <Box
        sx={{
          display: 'flex',
          alignItems: 'center',
          justifyContent: 'space-between',
          gap: 2,
          mt: -1,
          borderBottom: 1,
          borderColor: 'divider',
        }}
      >
        <LinkTabs
          label={sample.name}
          current={tabs.indexOf(tab)}
          tabs={tabs.map((name) => ({
            label: t(`web:tabs.${name}`),
            to: `${samplePath(sample)}/${name}${name === 'variants' ? tableSearch : ''}`,
          }))}
        />
        <Note>{about.filter(Boolean).join(' · ')}</Note>
      </Box>
      <Warnings
        texts={[
          oldCaseNotice(sample, t),
          pairNotice(sample, t) ??
            (result?.stale && t(isRedoing(task) ? 'review:followingSex' : 'web:samples.stale')),
          waiting &&
            t(isImportedCase(sample) ? 'review:waiting.short' : 'review:waiting.notice', {
              date: formatDateTime(waiting.finished),
            }),
          knownFaultsAdvice(sample, t),
          sample.status === 'open' && removedReadsNotice(sample, t),
          task?.error?.detail,
        ]}
      />
      <LiftNotice sample={sample} />
      {result || needsNoResult ? (
        children(sample)
      ) : (
        <Alert severity="info">{t('web:samples.noResult')}</Alert>
      )}
    </>
  );
}
