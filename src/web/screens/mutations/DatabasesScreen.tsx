import type { ReactNode } from 'react';
import { mutationDatabases, type MutationDatabase } from '../../../core/contract/mutations.js';
import { api } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { referenceOptions } from '../../components/choices.js';
import { DataTable } from '../../components/DataTable.js';
import type { Field, Values } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { SearchField } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { createdColumn } from '../../components/date-column.js';
import { showRuleSets } from './RuleSetsDialog.js';

function edit(database?: MutationDatabase) {
  const fields: Field[] = [
    { name: 'name', label: t('core:field.name') },
    {
      name: 'reference.reference',
      label: t('core:field.genome'),
      type: 'one',
      options: referenceOptions,
      help: t('web:projects.genomeHelp'),
      isShown: () => !database,
    },
    { name: 'public', label: t('web:isPublic'), type: 'switch' },
    {
      name: 'detach',
      label: t('web:mutations.detach'),
      type: 'switch',
      isShown: (values) => database?.public === 1 && !values.public,
    },
  ];
  const prepare = (values: Values) => ({ ...values, public: Number(values.public) });
  if (!database)
    return openForm({
      title: t('web:mutations.addDatabase'),
      fields,
      prepare,
      schema: mutationDatabases.create.input,
      submit: (input) => api.mutationDatabases.create(input),
    });
  return openForm({
    title: database.name,
    fields,
    prepare,
    initial: database,
    given: { id: database.id },
    schema: mutationDatabases.update.input,
    submit: (input) => api.mutationDatabases.update(input),
  });
}

function accessOf({ project_id, public: isPublic }: MutationDatabase): string {
  if (project_id !== null) return `${t('web:mutations.ofProject')} #${project_id}`;
  return t(isPublic ? 'web:public' : 'web:private');
}

export function DatabasesScreen(): ReactNode {
  useLanguage();
  const { list, query } = useList(api.mutationDatabases.list);
  return (
    <>
      <SectionHeader>
        <ActionButton run={showRuleSets}>{t('rules:title')}</ActionButton>
        <SearchField list={list} />
        <ActionButton variant="contained" run={() => edit()}>
          {t('web:mutations.addDatabase')}
        </ActionButton>
      </SectionHeader>
      <DataTable
        label={t('web:menu.mutations')}
        query={query}
        list={list}
        empty={t('web:mutations.noDatabases')}
        columns={[
          {
            field: 'name',
            label: t('core:field.name'),
            sorts: true,
            to: ({ id }) => `/mutations-base/${id}`,
          },
          {
            field: 'mutations_count',
            label: t('web:mutations.count'),
            width: 120,
            sorts: true,
            isNumber: true,
          },
          {
            field: 'public',
            label: t('web:access'),
            width: 250,
            show: accessOf,
          },
          { field: 'genome_name', label: t('core:field.genome'), width: 220 },
          createdColumn({ field: 'id' }),
        ]}
        actions={(row) => [
          row.can_edit && row.project_id === null && { label: t('web:edit'), run: () => edit(row) },
          row.can_edit &&
            row.project_id === null &&
            deletion(
              row.name,
              () => api.mutationDatabases.remove({ id: row.id, detach: true }),
              t('web:mutations.deleteDatabase', { mutations: row.mutations_count }),
            ),
        ]}
      />
    </>
  );
}
