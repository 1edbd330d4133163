import { Alert } from '@mui/material';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';

/** It leads to one project after another, until none of the person's samples is left to analyse again. */
export function KnownFaultsNotice(): ReactNode {
  const { t } = useLanguage();
  const navigate = useNavigate();
  const { data } = useCall(api.samples.list, { known_faults: true, page_size: 1 });
  const [first] = data?.results ?? [];
  if (!first) return null;
  const show = (
    <ActionButton
      size="small"
      color="inherit"
      run={() => navigate(`/projects/${first.project_id}/samples?faults=known`)}
    >
      {t('faults:show')}
    </ActionButton>
  );
  return (
    <Alert severity="warning" action={show} sx={{ py: 0, alignItems: 'center' }}>
      {t('faults:notice', { samples: data?.count ?? 0 })}
    </Alert>
  );
}
