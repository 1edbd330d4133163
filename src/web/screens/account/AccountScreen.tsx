import { Box, Checkbox, FormControlLabel } from '@mui/material';
import type { ReactNode } from 'react';
import { accounts, type User } from '../../../core/contract/accounts.js';
import { formatBytes } from '../../../core/format/values.js';
import { refresh, useCall } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { toast } from '../../app/toast.js';
import { ActionButton } from '../../components/ActionMenu.js';
import type { Field } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { Form } from '../../components/Form.js';
import { SectionHeader, Toolbar } from '../../components/PageHeader.js';
import { Loaded, Pairs, Section, SectionColumns } from '../../components/Section.js';
import { newPasswordFields } from '../login/account-forms.js';
import { noAskKey, PRICE_QUESTIONS } from '../samples/analysis.js';
import { profileFields } from './profile-fields.js';
import { Tokens } from './Tokens.js';

const currentPassword = (): Field => ({
  name: 'current_password',
  label: t('web:account.currentPassword'),
  type: 'password',
  autoComplete: 'current-password',
});

async function changeEmail() {
  const sent = await openForm({
    title: t('web:account.changeEmail'),
    notice: t('web:account.emailWarning'),
    success: null,
    schema: accounts.changeEmail.input,
    fields: [{ name: 'email', label: t('web:account.newEmail'), type: 'email' }, currentPassword()],
    submit: async (input) => (await api.accounts.changeEmail(input), input),
  });
  if (!sent) return;
  toast.success(t('web:login.letterSent', { email: sent.email }));
  client.session.end('logout');
}

const changePassword = () =>
  openForm({
    title: t('web:account.changePassword'),
    notice: t('web:account.passwordWarning'),
    schema: accounts.changePassword.input,
    fields: [currentPassword(), ...newPasswordFields(t)],
    submit: (input) => api.accounts.changePassword(input),
  });

function Profile({ me }: { me: User }): ReactNode {
  const { language } = useLanguage();
  return (
    <Section title={me.email}>
      <Pairs
        pairs={[
          [t('web:account.role'), t(`web:role.${me.role}`)],
          [t('web:account.organization'), me.organization?.name],
          [t('web:account.filesSize'), formatBytes(me.total_files_size, language)],
        ]}
      />
      <Toolbar>
        <ActionButton variant="outlined" run={changeEmail}>
          {t('web:account.changeEmail')}
        </ActionButton>
        <ActionButton variant="outlined" run={changePassword}>
          {t('web:account.changePassword')}
        </ActionButton>
      </Toolbar>
      <Form
        guardsTyping
        schema={accounts.updateMe.input}
        fields={profileFields()}
        initial={me}
        columns={2}
        action={t('web:save')}
        frame={(fields, button) => (
          <Box sx={{ display: 'grid', gap: 1, mt: 1, '& > button': { justifySelf: 'start' } }}>
            {fields}
            {button}
          </Box>
        )}
        submit={async (input) => {
          await api.accounts.updateMe(input);
          toast.success(t('web:saved'));
          await refresh();
        }}
      />
    </Section>
  );
}

function PriceQuestions(): ReactNode {
  return (
    <Section title={t('web:account.askPrice')}>
      <Box sx={{ display: 'grid' }}>
        {PRICE_QUESTIONS.map((question) => {
          const key = noAskKey(question);
          const remember = (asks: boolean) =>
            asks ? localStorage.removeItem(key) : localStorage.setItem(key, '1');
          return (
            <FormControlLabel
              key={key}
              label={t(`web:account.ask.${question}`)}
              control={
                <Checkbox
                  size="small"
                  defaultChecked={!localStorage.getItem(key)}
                  onChange={(_, asks) => remember(asks)}
                />
              }
            />
          );
        })}
      </Box>
    </Section>
  );
}

export function AccountScreen(): ReactNode {
  useLanguage();
  const query = useCall(api.accounts.me, {}, { isShownInPlace: true, keepsPrevious: true });
  return (
    <>
      <SectionHeader />
      <SectionColumns
        columns={[
          <Loaded query={query}>{(me) => <Profile me={me} />}</Loaded>,
          <>
            <Tokens />
            <PriceQuestions />
          </>,
        ]}
      />
    </>
  );
}
