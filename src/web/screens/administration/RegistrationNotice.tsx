import { Alert, Stack } from '@mui/material';
import type { ReactNode } from 'react';
import { change, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';

/** For administrators, until one of them has closed the registration or chosen to keep it open. */
export function RegistrationNotice(): ReactNode {
  const { t } = useLanguage();
  const { data: settings } = useCall(api.setups.settings, {});
  if (!settings?.registration_unreviewed) return null;
  const choose = (isOpen: boolean) =>
    change(() => api.setups.updateSettings({ registration_open: isOpen }), t('web:saved'));
  return (
    <Alert
      severity="warning"
      square
      sx={{ py: 0, alignItems: 'center' }}
      action={
        <Stack direction="row" spacing={1}>
          <ActionButton size="small" color="inherit" run={() => choose(false)}>
            {t('admin:site.closeRegistration')}
          </ActionButton>
          <ActionButton size="small" color="inherit" run={() => choose(true)}>
            {t('admin:site.keepRegistration')}
          </ActionButton>
        </Stack>
      }
    >
      {t('admin:site.registrationNotice')}
    </Alert>
  );
}
