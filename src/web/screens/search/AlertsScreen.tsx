import { Checkbox, Chip, FormControlLabel } from '@mui/material';
import type { ReactNode } from 'react';
import { ALERT_KINDS, alerts, type Alert, type AlertKind } from '../../../core/contract/alerts.js';
import { EMPTY_VALUE, formatDate } from '../../../core/format/values.js';
import { change } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { projectOptions } from '../../components/choices.js';
import { DataTable, type Column } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { ListFilter, oneOf } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { samplePath, variantPath } from '../../components/route-objects.js';
import { Warnings } from '../../components/Section.js';
import { createdColumn } from '../../components/date-column.js';

const COLOURS = {
  became_pathogenic: 'error',
  no_longer_pathogenic: 'warning',
  vus_resolved: 'default',
} as const;

const sampleOf = ({ sample, project }: Alert) => ({ id: sample.id, project_id: project.id });

const dismiss = ({ id }: Alert) =>
  openForm({
    ...{ title: t('web:alerts.dismiss'), schema: alerts.dismiss.input, given: { id } },
    fields: [{ name: 'note', label: t('web:alerts.note'), type: 'multiline' }],
    submit: (input) => api.alerts.dismiss(input),
  });

const columns = (): Column<Alert>[] => [
  {
    field: 'kind',
    label: t('web:alerts.kind'),
    width: 270,
    sorts: true,
    show: ({ kind }) => <Chip color={COLOURS[kind]} label={t(`review:alert.kind.${kind}`)} />,
  },
  {
    field: 'sample',
    label: t('core:field.sample'),
    show: ({ sample, project }) => `${sample.name} (${project.name})`,
    to: (row) => `${samplePath(sampleOf(row))}/report`,
  },
  {
    field: 'gene',
    label: t('web:variant'),
    sorts: true,
    show: ({ gene, cdna, variant_id }) => (cdna ? `${gene} ${cdna}` : variant_id),
    to: (row) => variantPath(sampleOf(row), row.variant_id),
  },
  {
    field: 'later',
    label: t('web:alerts.change'),
    show: ({ source, earlier, later }) =>
      `${t(`review:alert.source.${source}`)}: ${earlier ?? EMPTY_VALUE} → ${later ?? EMPTY_VALUE}`,
  },
  {
    field: 'in_report',
    label: t('columns:in_report'),
    width: 85,
    show: ({ in_report }) => in_report && t('core:yes'),
  },
  createdColumn({ field: 'id' }),
  {
    field: 'dismissed',
    label: t('web:alerts.dismissed'),
    show: ({ dismissed }) => dismissed && `${formatDate(dismissed.at)} ${dismissed.user} ${dismissed.note}`,
  },
];

export function AlertsScreen(): ReactNode {
  useLanguage();
  const { list, query } = useList(
    api.alerts.list,
    (state) => ({
      kind: oneOf<AlertKind>(state, 'kind'),
      project_id: oneOf<number>(state, 'project')?.[0],
      with_dismissed: state.text('all') !== '',
    }),
    { isChanging: ({ unchecked }) => unchecked > 0 },
  );
  const unchecked = query.data?.unchecked ?? 0;
  return (
    <>
      <SectionHeader>
        <FormControlLabel
          label={t('web:alerts.withDismissed')}
          control={
            <Checkbox
              size="small"
              checked={list.text('all') !== ''}
              onChange={(_, isOn) => list.set({ all: isOn ? 1 : undefined })}
            />
          }
        />
        <ListFilter
          list={list}
          name="kind"
          label={t('web:alerts.kind')}
          options={optionsOf(ALERT_KINDS, 'review:alert.kind')}
          width={230}
        />
        <ListFilter list={list} name="project" label={t('core:field.project')} options={projectOptions} />
      </SectionHeader>
      <Warnings texts={[unchecked > 0 && t('web:alerts.unchecked', { samples: unchecked })]} />
      <DataTable
        {...{
          label: t('web:menu.alerts'),
          columns: columns(),
          query,
          list,
          wraps: true,
          empty: t('web:alerts.empty'),
        }}
        actions={(row) => [
          row.dismissed
            ? {
                label: t('web:alerts.bringBack'),
                run: () => change(() => api.alerts.dismiss({ id: row.id, dismissed: false })),
              }
            : { label: t('web:alerts.dismiss'), run: () => dismiss(row) },
        ]}
      />
    </>
  );
}
