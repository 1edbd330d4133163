import { Box, Chip } from '@mui/material';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { MUTATION_TYPES, PROFILES } from '../../../core/analysis/kinds.js';
import { hasEnded } from '../../../core/contract/jobs.js';
import {
  SAMPLE_TYPES,
  VALIDATION_STATUSES,
  validations,
  type Validation,
} from '../../../core/contract/validations.js';
import { formatNumber } from '../../../core/format/values.js';
import { api, client } from '../../app/client.js';
import { showDialog } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { asOptions } from '../../components/choices.js';
import type { Column } from '../../components/DataTable.js';
import { optionsOf, type Field } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { useList } from '../../components/list-state.js';
import { formUpload } from '../../upload/form-upload.js';
import { TaskChip } from '../samples/StatusChips.js';
import { AdminList } from './AdminList.js';
import { ValidationResult } from './ValidationResult.js';

const COLOURS = { open: 'default', positive: 'success', negative: 'error', vus: 'warning' } as const;

const notes = (): Field[] => [
  {
    name: 'sample_type',
    label: t('admin:validation.sampleType'),
    type: 'one',
    options: optionsOf(SAMPLE_TYPES, 'admin:validation.of'),
  },
  { name: 'comment', label: t('web:comment') },
  { name: 'public', label: t('admin:validation.isPublic'), type: 'switch' },
];

const sampleOptions = async (search: string) =>
  (await api.samples.list({ search })).results.map(({ id, name }) => ({
    value: id,
    label: `${name} (${id})`,
  }));

function add(): Promise<unknown> {
  const upload = formUpload(t('admin:validation.addHelp'));
  return openForm({
    title: t('admin:validation.add'),
    action: t('admin:validation.run'),
    success: t('web:samples.started'),
    columns: 2,
    notice: upload.notice,
    schema: validations.create.input.extend({
      truth: z.instanceof(File, { error: 'core:validation.required' }),
    }),
    initial: {
      testing_type: 'germ',
      image_id_germ: 'standard',
      image_id_somat: 'standard',
      sample_type: 'unknown',
    },
    fields: [
      {
        name: 'sample',
        label: t('core:field.sample'),
        type: 'one',
        isSearched: true,
        options: sampleOptions,
        help: client.session.current?.role === 'support' ? t('admin:validation.supportHelp') : undefined,
      },
      {
        name: 'testing_type',
        label: t('admin:validation.testingType'),
        type: 'one',
        options: optionsOf(MUTATION_TYPES, 'core:type'),
      },
      { name: 'truth', label: t('admin:validation.truth'), type: 'file', accept: '.vcf,.gz' },
      {
        name: 'confident',
        label: t('admin:validation.confident'),
        type: 'file',
        kind: 'bed',
        accept: '.bed,.gz',
      },
      ...MUTATION_TYPES.map((type): Field => ({
        name: `image_id_${type}`,
        label: t('admin:panel.image_id'),
        type: 'one',
        options: asOptions(PROFILES),
        isShown: (values) => values.testing_type === type,
      })),
      { name: 'truth_column', label: t('admin:validation.truthColumn'), optional: true },
      ...notes(),
    ],
    submit: async ({ truth, ...input }, _values, signal) =>
      api.validations.create({ ...input, truth: await upload.send(truth, signal) }),
  });
}

const review = (validation: Validation) =>
  openForm({
    title: validation.sample.name,
    initial: validation,
    given: { id: validation.id },
    schema: validations.update.input,
    fields: [
      {
        name: 'status',
        label: t('admin:validation.verdict'),
        type: 'one',
        options: optionsOf(VALIDATION_STATUSES, 'admin:validation.status'),
        isShown: () => validation.result !== null,
      },
      ...notes(),
    ],
    submit: (input) => api.validations.update(input),
  });

function remarksOf({ task, comment }: Validation): ReactNode {
  if (!task.error) return comment;
  return (
    <Box sx={{ minWidth: 0, overflowWrap: 'anywhere' }}>
      <Box sx={{ color: 'error.main' }}>{task.error.detail}</Box>
      {comment}
    </Box>
  );
}

const columns = (): Column<Validation>[] => [
  { field: 'id', label: t('core:field.id'), width: 55, sorts: true },
  { field: 'sample', label: t('core:field.sample'), width: 130, show: ({ sample }) => sample.name },
  {
    field: 'testing_type',
    label: t('admin:validation.testingType'),
    width: 200,
    sorts: true,
    show: (row) => `${t(`core:type.${row.testing_type}`)}, ${row.image_id_germ ?? row.image_id_somat}`,
  },
  { field: 'task', label: t('core:field.task'), width: 120, show: ({ task }) => <TaskChip task={task} /> },
  ...(['recall', 'f_measure', 'fn'] as const).map((field): Column<Validation> => ({
    field,
    label: t(`validation:field.${field}`),
    width: field === 'fn' ? 55 : 100,
    isNumber: true,
    show: (row) => formatNumber(row[field], client.language, field === 'fn' ? 0 : 4),
  })),
  {
    field: 'status',
    label: t('admin:validation.verdict'),
    width: 140,
    sorts: true,
    show: ({ status }) => <Chip color={COLOURS[status]} label={t(`admin:validation.status.${status}`)} />,
  },
  { field: 'comment', label: t('web:comment'), show: remarksOf },
  { field: 'user', label: t('web:author'), width: 180, show: ({ user }) => user.email },
];

export function ValidationScreen(): ReactNode {
  useLanguage();
  const found = useList(api.validations.list, undefined, {
    isChanging: ({ results }) => results.some(({ task }) => !hasEnded(task)),
  });
  return (
    <AdminList
      {...found}
      label={t('web:menu.validation')}
      columns={columns()}
      empty={t('admin:validation.empty')}
      add={{ label: t('admin:validation.add'), run: add }}
      wraps
      actions={(row) => {
        const { id, sample, result, user } = row;
        return [
          result && {
            label: t('admin:validation.result'),
            run: () => showDialog(sample.name, <ValidationResult validation={row} result={result} />, 'md'),
          },
          { label: t('web:edit'), run: () => review(row) },
          user.id === client.session.current?.userId &&
            deletion(sample.name, () => api.validations.remove({ id })),
        ];
      }}
    />
  );
}
