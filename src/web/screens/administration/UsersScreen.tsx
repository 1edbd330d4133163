import { Chip } from '@mui/material';
import { useEffect, useRef, type ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import type { User } from '../../../core/contract/accounts.js';
import { ROLES, type Role } from '../../../core/contract/endpoint.js';
import { users } from '../../../core/contract/users.js';
import { InputError } from '../../../core/errors.js';
import { formatBytes, formatRoubles } from '../../../core/format/values.js';
import { allPages } from '../../../core/sdk/lookups.js';
import { change, useCall } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import type { Column } from '../../components/DataTable.js';
import { named, optionsOf, type Field } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { ListFilter, oneOf } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { isUploading } from '../../upload/state.js';
import { profileFields } from '../account/profile-fields.js';
import { AdminList } from './AdminList.js';

const organizationOptions = async () => named(await allPages(api.organizations.list));

const isAdmin = () => client.session.current?.role === 'admin';
/** Support cannot touch an administrator. */
const mayManage = (role: Role) => role !== 'admin' || isAdmin();

/** What decides which patients an account sees is for administrators. */
const fields = (): Field[] => [
  ...profileFields(),
  {
    name: 'role',
    label: t('web:account.role'),
    type: 'one',
    options: optionsOf(ROLES, 'web:role'),
    isShown: isAdmin,
  },
  {
    name: 'organization',
    label: t('web:account.organization'),
    type: 'one',
    nullable: true,
    options: organizationOptions,
    isShown: isAdmin,
  },
  { name: 'discount', label: t('admin:discount'), type: 'number', whenEmpty: 0 },
  { name: 'is_active', label: t('admin:users.isActive'), type: 'switch' },
];

const add = () =>
  openForm({
    title: t('admin:users.add'),
    columns: 2,
    initial: { role: 'user', is_active: true, discount: 0 },
    schema: users.create.input,
    fields: [
      {
        name: 'email',
        label: t('web:login.email'),
        type: 'email',
        autoComplete: 'off',
        help: t(isAdmin() ? 'admin:users.invitedWithoutPassword' : 'admin:users.invited'),
      },
      {
        name: 'password',
        label: t('web:login.password'),
        type: 'password',
        autoComplete: 'new-password',
        optional: true,
        isShown: isAdmin,
      },
      ...fields(),
    ],
    submit: (input) => api.users.create(input),
  });

const edit = (user: User) =>
  openForm({
    title: user.email,
    columns: 2,
    initial: { ...user, organization: user.organization?.id },
    given: { id: user.id },
    schema: users.update.input,
    fields: [
      ...fields(),
      { name: 'email_confirmed', label: t('admin:users.isConfirmed'), type: 'switch', isShown: isAdmin },
    ],
    submit: (input) => api.users.update(input),
  });

async function untie({ id, email }: User): Promise<void> {
  if (await confirm(email, t('sso:untie'), t('sso:untieHelp')))
    await change(() => api.singleSignOn.untie({ id }), t('web:done'));
}

function stateOf({ is_active, email_confirmed }: User): ReactNode {
  const state = !is_active ? 'inactive' : email_confirmed ? 'active' : 'unconfirmed';
  return (
    <Chip
      label={t(`admin:users.${state}`)}
      color={({ active: 'success', unconfirmed: 'warning', inactive: 'default' } as const)[state]}
    />
  );
}

const operationsPath = ({ id }: User) => `/administration/users/${id}/operations`;

const columns = (): Column<User>[] => [
  { field: 'email', label: t('web:login.email'), width: 230, sorts: true },
  {
    field: 'last_name',
    label: t('admin:users.name'),
    sorts: true,
    show: ({ first_name, last_name }) => `${last_name} ${first_name}`.trim(),
  },
  {
    field: 'role',
    label: t('web:account.role'),
    width: 130,
    sorts: true,
    show: ({ role }) => t(`web:role.${role}`),
  },
  {
    field: 'organization',
    label: t('web:account.organization'),
    show: ({ organization }) => organization?.name,
  },
  {
    field: 'balance',
    label: t('web:billing.balance'),
    width: 130,
    sorts: true,
    isNumber: true,
    show: ({ balance }) => formatRoubles(balance, client.language),
    to: operationsPath,
  },
  { field: 'discount', label: t('admin:discount'), width: 100, isNumber: true },
  {
    field: 'total_files_size',
    label: t('web:menu.files'),
    width: 110,
    sorts: true,
    isNumber: true,
    show: (user) => formatBytes(user.total_files_size, client.language),
  },
  { field: 'is_active', label: t('core:field.status'), width: 150, show: stateOf },
];

/** Resolves when this screen is gone. `navigate` resolves before that, when the address has changed. */
function useLeaving(): (path: string) => Promise<void> {
  const navigate = useNavigate();
  const onGone = useRef<() => void>(undefined);
  useEffect(() => () => onGone.current?.(), []);
  return (path) =>
    new Promise((resolve) => {
      onGone.current = resolve;
      void navigate(path);
    });
}

export function UsersScreen(): ReactNode {
  useLanguage();
  const navigate = useNavigate();
  const { data: site } = useCall(api.setups.beforeLogin, {});
  const leaveFor = useLeaving();
  const found = useList(api.users.list, (list) => ({
    role: oneOf<Role>(list, 'role'),
    organization: oneOf<number>(list, 'organization')?.[0],
  }));
  const logInAs = async ({ id }: User) => {
    if (isUploading()) throw new InputError('admin:users.uploading');
    if (client.session.backup || client.session.current?.userId === id) return client.loginAs(id);
    // While this screen is there it may ask for its lists, and a refusal would end the other person's session.
    await leaveFor('/projects');
    return client.loginAs(id);
  };
  return (
    <AdminList
      {...found}
      label={t('web:menu.users')}
      columns={columns()}
      empty={t('web:nothingFound')}
      add={{ label: t('admin:users.add'), run: add }}
      actions={(user) => [
        mayManage(user.role) && { label: t('web:edit'), run: () => edit(user) },
        { label: t('admin:operations.title'), run: () => navigate(operationsPath(user)) },
        mayManage(user.role) &&
          user.is_active && { label: t('admin:users.logInAs'), run: () => logInAs(user) },
        isAdmin() && site?.sign_on && { label: t('sso:untie'), run: () => untie(user) },
      ]}
    >
      <ListFilter
        list={found.list}
        name="role"
        label={t('web:account.role')}
        options={optionsOf(ROLES, 'web:role')}
      />
      <ListFilter
        list={found.list}
        name="organization"
        label={t('web:account.organization')}
        options={organizationOptions}
        width={220}
      />
    </AdminList>
  );
}
