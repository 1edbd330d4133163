import type { ReactNode } from 'react';
import { MUTATION_TYPES } from '../../../core/analysis/kinds.js';
import { reportTemplates, type ReportTemplate } from '../../../core/contract/reports.js';
import { api } from '../../app/client.js';
import { showDialog } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { download } from '../../components/download.js';
import { optionsOf, restoreFile, type Field } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { useList } from '../../components/list-state.js';
import { SmallTable } from '../../components/Section.js';
import { createdColumn } from '../../components/date-column.js';
import { AdminList } from './AdminList.js';
import { showAdvice } from './AdviceDialog.js';

function edit(template?: ReportTemplate) {
  const fields: Field[] = [
    { name: 'name', label: t('core:field.name') },
    {
      name: 'type_vc',
      label: t('core:field.type'),
      type: 'one',
      options: optionsOf(MUTATION_TYPES, 'core:type'),
    },
    {
      name: 'file',
      label: t('web:chooseFile'),
      type: 'file',
      kind: 'template',
      accept: '.docx',
      help: t('admin:templates.fileHelp'),
    },
    { name: 'default', label: t('admin:templates.isDefault'), type: 'switch' },
  ];
  if (!template)
    return openForm({
      title: t('admin:templates.add'),
      fields,
      initial: { type_vc: 'germ' },
      schema: reportTemplates.create.input,
      submit: (input) => api.reportTemplates.create(input),
    });
  return openForm({
    title: template.name,
    fields,
    initial: template,
    given: { id: template.id },
    restore: restoreFile('file'),
    schema: reportTemplates.update.input,
    submit: (input) => api.reportTemplates.update(input),
  });
}

async function showFields() {
  const { results } = await api.reportTemplates.fields();
  const rows = results.flatMap(({ name, label, columns }) => [
    [<code>{name}</code>, label],
    ...columns.map((column) => [<code>{`${name} → ${column.name}`}</code>, column.label]),
  ]);
  await showDialog(
    t('admin:templates.fields'),
    <SmallTable headings={[t('core:field.name'), t('admin:templates.holds')]} rows={rows} />,
    'md',
  );
}

export function TemplatesScreen(): ReactNode {
  useLanguage();
  return (
    <AdminList
      {...useList(api.reportTemplates.list)}
      label={t('web:menu.templates')}
      empty={t('admin:templates.empty')}
      add={{ label: t('admin:templates.add'), run: edit }}
      columns={[
        { field: 'name', label: t('core:field.name'), sorts: true },
        {
          field: 'type_vc',
          label: t('core:field.type'),
          width: 160,
          sorts: true,
          show: ({ type_vc }) => t(`core:type.${type_vc}`),
        },
        { field: 'file', label: t('core:field.file'), show: ({ file }) => file.name },
        {
          field: 'default',
          label: t('admin:templates.isDefault'),
          width: 160,
          show: (row) => row.default && t('core:yes'),
        },
        createdColumn(),
      ]}
      actions={(row) => [
        { label: t('web:edit'), run: () => edit(row) },
        { label: t('web:download'), run: () => download(api.reportTemplates.download({ id: row.id })) },
        deletion(row.name, () => api.reportTemplates.remove({ id: row.id })),
      ]}
    >
      <ActionButton run={showAdvice}>{t('admin:advice.title')}</ActionButton>
      <ActionButton run={showFields}>{t('admin:templates.fields')}</ActionButton>
      <ActionButton run={() => download(api.reportTemplates.starter())}>
        {t('admin:templates.starter')}
      </ActionButton>
    </AdminList>
  );
}
