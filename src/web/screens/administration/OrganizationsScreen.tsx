import type { ReactNode } from 'react';
import { organizations, type Organization } from '../../../core/contract/users.js';
import { api } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import type { Field } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { useList } from '../../components/list-state.js';
import { createdColumn } from '../../components/date-column.js';
import { AdminList } from './AdminList.js';

function edit(organization?: Organization) {
  const fields: Field[] = [{ name: 'name', label: t('core:field.name') }];
  if (!organization)
    return openForm({
      title: t('admin:organizations.add'),
      fields,
      schema: organizations.create.input,
      submit: (input) => api.organizations.create(input),
    });
  return openForm({
    title: organization.name,
    fields,
    initial: organization,
    given: { id: organization.id },
    schema: organizations.update.input,
    submit: (input) => api.organizations.update(input),
  });
}

export function OrganizationsScreen(): ReactNode {
  useLanguage();
  return (
    <AdminList
      {...useList(api.organizations.list)}
      label={t('web:menu.organizations')}
      empty={t('admin:organizations.empty')}
      add={{ label: t('admin:organizations.add'), run: edit }}
      columns={[
        { field: 'name', label: t('core:field.name'), sorts: true },
        {
          field: 'users_count',
          label: t('web:menu.users'),
          width: 140,
          isNumber: true,
          to: ({ id }) => `/administration/users?organization=${id}`,
        },
        createdColumn(),
      ]}
      actions={(row) => [
        { label: t('web:edit'), run: () => edit(row) },
        deletion(
          row.name,
          () => api.organizations.remove({ id: row.id }),
          t('admin:organizations.deleteHelp'),
        ),
      ]}
    />
  );
}
