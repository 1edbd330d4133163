import type { ReactNode } from 'react';
import { AUDIT_ACTIONS, type AuditAction, type AuditEvent } from '../../../core/contract/audit.js';
import { formatDateTime } from '../../../core/format/values.js';
import { api } from '../../app/client.js';
import { showDialog } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { projectOptions, userOptions } from '../../components/choices.js';
import { DataTable } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { ListFilter, oneOf, PeriodFilter, periodOf } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { QueryField } from '../../components/QueryField.js';
import { Pairs } from '../../components/Section.js';

const detailsOf = ({ details }: AuditEvent): [string, string][] =>
  Object.entries(details).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);

function who({ user, acting_user, is_local }: AuditEvent): string | undefined {
  if (acting_user) return t('admin:audit.actingAs', { staff: acting_user.email, user: user?.email ?? '' });
  return is_local ? t('admin:audit.local', { user: user?.email ?? '' }) : user?.email;
}

export function AuditScreen(): ReactNode {
  useLanguage();
  const { list, query } = useList(api.audit.list, (state) => ({
    ...{ ...periodOf(state), action: oneOf<AuditAction>(state, 'action') },
    ...Object.fromEntries(['user', 'project', 'sample'].map((name) => [`${name}_id`, state.text(name)])),
  }));
  return (
    <>
      <SectionHeader>
        <ListFilter list={list} name="user" label={t('admin:audit.who')} options={userOptions} width={220} />
        <ListFilter
          list={list}
          name="action"
          label={t('admin:audit.action')}
          options={optionsOf(AUDIT_ACTIONS, 'admin:audit.did')}
        />
        <ListFilter list={list} name="project" label={t('core:field.project')} options={projectOptions} />
        <QueryField list={list} name="sample" label={t('admin:audit.sampleId')} sx={{ width: 130 }} />
        <PeriodFilter list={list} />
      </SectionHeader>
      <DataTable
        {...{ label: t('web:menu.audit'), query, list, empty: t('web:nothingFound') }}
        columns={[
          {
            field: 'id',
            label: t('web:when'),
            width: 140,
            sorts: true,
            show: ({ created }) => formatDateTime(created),
          },
          { field: 'user', label: t('admin:audit.who'), width: 260, show: who },
          {
            field: 'action',
            label: t('admin:audit.action'),
            width: 130,
            show: ({ action }) => t(`admin:audit.did.${action}`),
          },
          { field: 'operation', label: t('admin:audit.operation'), width: 200 },
          { field: 'project_id', label: t('core:field.project'), width: 80, isNumber: true },
          { field: 'sample_id', label: t('core:field.sample'), width: 90, isNumber: true },
          {
            field: 'details',
            label: t('admin:audit.details'),
            show: (event) =>
              detailsOf(event)
                .map((pair) => pair.join(': '))
                .join('; '),
          },
        ]}
        actions={(event) => [
          {
            label: t('admin:audit.details'),
            run: () => showDialog(event.operation, <Pairs pairs={detailsOf(event)} />, 'md'),
          },
        ]}
      />
    </>
  );
}
