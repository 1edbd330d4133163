import { Link } from '@mui/material';
import type { ReactNode } from 'react';
import { accounts, registration } from '../../../core/contract/accounts.js';
import type { Translate } from '../../../core/i18n/translate.js';
import { ApiError } from '../../../core/sdk/errors.js';
import { api, client } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { showError } from '../../app/toast.js';
import type { Field } from '../../components/fields.js';
import { Form } from '../../components/Form.js';

/** Leads back to the login form, with a line on what happens next. */
type Done = { onDone(notice: string): void };

const emailField = (t: Translate): Field => ({
  name: 'email',
  type: 'email',
  label: t('web:login.email'),
  autoComplete: 'username',
});

export function newPasswordFields(t: Translate): Field[] {
  return [
    { name: 'password', type: 'password', label: t('web:login.newPassword'), autoComplete: 'new-password' },
    {
      name: 'password_confirm',
      type: 'password',
      label: t('web:login.repeatPassword'),
      autoComplete: 'new-password',
    },
  ];
}

export function LoginForm({ onDone }: Done): ReactNode {
  const { t } = useLanguage();
  const resend = (email: string) =>
    api.registration
      .resendConfirmation({ email })
      .then(() => onDone(t('web:login.letterSent', { email })), showError);
  return (
    <Form
      schema={accounts.login.input}
      fields={[
        emailField(t),
        {
          name: 'password',
          type: 'password',
          label: t('web:login.password'),
          autoComplete: 'current-password',
        },
      ]}
      action={t('web:login.action')}
      submit={({ email, password }) => client.login(email, password)}
      remedy={(error, { email }) =>
        error instanceof ApiError &&
        error.code === 'server:account.unconfirmed' && (
          <Link component="button" type="button" onClick={() => void resend(email)}>
            {t('web:login.resend')}
          </Link>
        )
      }
    />
  );
}

export function RegistrationForm({ onDone }: Done): ReactNode {
  const { t } = useLanguage();
  const names = [
    { name: 'first_name', label: t('web:login.firstName'), autoComplete: 'given-name' },
    { name: 'last_name', label: t('web:login.lastName'), autoComplete: 'family-name' },
  ];
  return (
    <Form
      schema={registration.register.input}
      fields={[emailField(t), ...names, ...newPasswordFields(t)]}
      action={t('web:login.register')}
      submit={(input) =>
        api.registration.register(input).then(() => onDone(t('web:login.letterSent', { email: input.email })))
      }
    />
  );
}

export function ForgottenPasswordForm({ onDone }: Done): ReactNode {
  const { t } = useLanguage();
  return (
    <Form
      schema={registration.requestReset.input}
      fields={[emailField(t)]}
      action={t('web:login.sendLetter')}
      submit={(input) =>
        api.registration.requestReset(input).then(() => onDone(t('web:login.resetSent', input)))
      }
    />
  );
}

export function NewPasswordForm({ token, onDone }: Done & { token: string }): ReactNode {
  const { t } = useLanguage();
  return (
    <Form
      schema={registration.resetPassword.input}
      given={{ password_reset_token: token }}
      fields={newPasswordFields(t)}
      action={t('web:login.savePassword')}
      submit={(input) =>
        api.registration.resetPassword(input).then(() => onDone(t('web:login.passwordSaved')))
      }
    />
  );
}
