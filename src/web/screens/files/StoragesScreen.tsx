import type { ReactNode } from 'react';
import { storages, type ExternalStorage } from '../../../core/contract/storages.js';
import { formatDate } from '../../../core/format/values.js';
import { useCall } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { userOptions } from '../../components/choices.js';
import { DataTable } from '../../components/DataTable.js';
import { optionsOf, type Field, type Values } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { useListState } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';

const isAdmin = () => client.session.current?.role === 'admin';
const isOfType = (type: ExternalStorage['type']) => (values: Values) => values['storage.type'] === type;

const nameField = (): Field => ({ name: 'name', label: t('core:field.name') });
const usersField = (): Field => ({
  name: 'users',
  label: t('web:storages.users'),
  type: 'some',
  options: userOptions,
  isShown: isAdmin,
});

function add() {
  const ofBucket = (key: string, more?: Partial<Field>): Field => ({
    name: `storage.${key}`,
    label: t(`web:storages.${key}`),
    isShown: isOfType('S3'),
    ...more,
  });
  const fields: Field[] = [
    nameField(),
    {
      name: 'storage.type',
      label: t('core:field.type'),
      type: 'one',
      options: optionsOf(['S3', 'YANDEX_PUBLIC', ...(isAdmin() ? ['FOLDER'] : [])], 'web:storages.type'),
    },
    ...[
      ofBucket('endpoint'),
      ofBucket('region', { optional: true }),
      ofBucket('bucket'),
      ofBucket('access_key_id', { autoComplete: 'off' }),
    ],
    ofBucket('secret_access_key', { type: 'password', autoComplete: 'new-password' }),
    { name: 'storage.public_key', label: t('web:storages.public_key'), isShown: isOfType('YANDEX_PUBLIC') },
    { name: 'storage.base_path', label: t('web:storages.base_path'), help: t('web:storages.basePathHelp') },
    usersField(),
  ];
  return openForm({
    title: t('web:storages.add'),
    fields,
    initial: { storage: { type: 'S3' } },
    schema: storages.create.input,
    submit: (input) => api.storages.create(input),
  });
}

const edit = (storage: ExternalStorage) =>
  openForm({
    title: storage.name,
    fields: [nameField(), usersField()],
    initial: storage,
    given: { storageId: storage.id },
    schema: storages.update.input,
    submit: (input) => api.storages.update(input),
  });

export function StoragesScreen(): ReactNode {
  useLanguage();
  const list = useListState();
  const query = useCall(api.storages.list, {}, { isShownInPlace: true });
  return (
    <>
      <SectionHeader>
        <ActionButton variant="contained" run={add}>
          {t('web:storages.add')}
        </ActionButton>
      </SectionHeader>
      <DataTable
        list={list}
        isWhole
        label={t('web:menu.storages')}
        query={query}
        empty={t('web:storages.empty')}
        columns={[
          { field: 'name', label: t('core:field.name'), sorts: true },
          {
            field: 'type',
            label: t('core:field.type'),
            width: 260,
            show: ({ type }) => t(`web:storages.type.${type}`),
          },
          { field: 'location', label: t('web:storages.location') },
          {
            field: 'created',
            label: t('core:field.created'),
            width: 110,
            show: ({ created }) => formatDate(created),
          },
        ]}
        actions={(row) =>
          row.is_own
            ? [
                { label: t('web:edit'), run: () => edit(row) },
                deletion(
                  row.name,
                  () => api.storages.remove({ storageId: row.id }),
                  t('web:storages.deleteHelp'),
                ),
              ]
            : []
        }
      />
    </>
  );
}
