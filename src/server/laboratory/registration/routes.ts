import type { registration } from '../../../core/contract/accounts.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { confirmEmail, register, requestPasswordReset, resendConfirmation, resetPassword } from './rules.js';

export const registrationRoutes: Handlers<typeof registration> = {
  async register(context, input, { ip }) {
    await register(context, input, ip);
    return {};
  },
  confirmEmail: (context, { email_confirmation_token }) => confirmEmail(context, email_confirmation_token),
  async resendConfirmation(context, { email }, { ip }) {
    await resendConfirmation(context, email, ip);
    return {};
  },
  async requestReset(context, { email }, { ip }) {
    await requestPasswordReset(context, email, ip);
    return {};
  },
  async resetPassword(context, input, { ip }) {
    await resetPassword(context, input, ip);
    return {};
  },
};
