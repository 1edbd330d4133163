import { Chip } from '@mui/material';
import type { ReactNode } from 'react';
import type { InputOf } from '../../../core/contract/endpoint.js';
import {
  mutations,
  type MutationDatabase,
  type MutationImportRow,
} from '../../../core/contract/mutations.js';
import { api } from '../../app/client.js';
import { openDialog } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import type { Column } from '../../components/DataTable.js';
import { TABLE_FILES } from '../../components/FileField.js';
import { openForm } from '../../components/form-dialog.js';
import { ImportPreview } from '../../components/ImportPreview.js';

type Request = InputOf<typeof mutations.previewImport>;

const COLOURS = { new: 'success', changed: 'warning', unchanged: 'default', error: 'error' } as const;

function classChange({ earlier_class, values: { pathogen_class } }: MutationImportRow): string {
  const classes = [earlier_class, pathogen_class].filter((each) => typeof each === 'string');
  return [...new Set(classes)].map((each) => t(`mutations:class.${each}`)).join(' → ');
}

function MutationImport({ request, close }: { request: Request; close(): void }): ReactNode {
  const columns: Column<MutationImportRow>[] = [
    { field: 'given', label: t('web:mutations.given') },
    {
      field: 'cpra',
      label: t('web:variant'),
      show: ({ gene, cdna, cpra }) => (cdna ? `${gene} ${cdna}` : cpra),
    },
    {
      field: 'status',
      label: t('core:field.status'),
      width: 130,
      show: ({ status }) => <Chip color={COLOURS[status]} label={t(`web:mutations.row.${status}`)} />,
    },
    { field: 'class', label: t('web:mutations.class'), show: classChange },
    { field: 'warnings', label: t('web:import.warnings'), show: ({ warnings }) => warnings.join(' ') },
  ];
  return (
    <ImportPreview
      request={request}
      preview={api.mutations.previewImport}
      columns={columns}
      commit={async (input) => t('web:mutations.imported', await api.mutations.commitImport(input))}
      close={close}
    />
  );
}

export async function importMutations({ id, genome_name }: MutationDatabase): Promise<void> {
  const title = t('web:mutations.import');
  const request = await openForm({
    title,
    action: t('web:import.preview'),
    success: null,
    notice: t('web:mutations.importHelp'),
    schema: mutations.previewImport.input,
    given: { id },
    fields: [
      {
        name: 'file',
        label: t('web:chooseFile'),
        type: 'file',
        kind: 'table',
        accept: `${TABLE_FILES},.vcf`,
      },
      // Left empty on purpose: a person must say what the file's positions are on.
      {
        name: 'build',
        label: t('web:mutations.build'),
        help: t('web:mutations.buildHelp', { build: genome_name }),
      },
      { name: 'reason', label: t('web:reason') },
    ],
    submit: async (input) => (await api.mutations.previewImport(input), input),
  });
  if (request) await openDialog(title, (close) => <MutationImport request={request} close={close} />, 'lg');
}
