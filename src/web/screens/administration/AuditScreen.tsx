import type { ReactNode } from 'react';
import { AUDIT_ACTIONS, type AuditAction, type AuditEvent } from '../../../core/contract/audit.js';
import { formatDateTime } from '../../../core/format/values.js';
import { api } from '../../app/client.js';
import { showDialog } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { projectOptions, userOptions } from '../../components/choices.js';
import { DataTable } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { ListFilter, oneOf, PeriodFilter, periodOf, SearchField } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { Pairs } from '../../components/Section.js';

/** The call as the API had it, for whoever needs more than the sentence. */
function showDetails({ created, description, operation, details }: AuditEvent) {
  const input = Object.entries(details).map(([name, value]): [string, string] => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  const pairs: [string, string][] = [
    [t('admin:audit.event'), description],
    [t('admin:audit.operation'), operation],
    ...input,
  ];
  return showDialog(formatDateTime(created), <Pairs pairs={pairs} />, 'md');
}

export function AuditScreen(): ReactNode {
  useLanguage();
  const { list, query } = useList(api.audit.list, (state) => ({
    ...periodOf(state),
    action: oneOf<AuditAction>(state, 'action'),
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
        <PeriodFilter list={list} />
        <SearchField list={list} />
      </SectionHeader>
      <DataTable
        label={t('web:menu.audit')}
        query={query}
        list={list}
        empty={t('web:nothingFound')}
        wraps
        columns={[
          {
            field: 'id',
            label: t('web:when'),
            width: 140,
            sorts: true,
            show: ({ created }) => formatDateTime(created),
          },
          { field: 'description', label: t('admin:audit.event') },
        ]}
        actions={(event) => [
          { label: t('admin:audit.details'), run: () => showDetails(event) },
          list.text('sample')
            ? { label: t('admin:audit.allSamples'), run: () => list.set({ sample: undefined }) }
            : event.sample_id !== null && {
                label: t('admin:audit.onlySample'),
                run: () => list.set({ sample: String(event.sample_id) }),
              },
        ]}
      />
    </>
  );
}
