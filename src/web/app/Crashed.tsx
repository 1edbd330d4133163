import { Alert, Button } from '@mui/material';
import type { ReactNode } from 'react';
import { useRouteError } from 'react-router-dom';
import { describeError } from '../../core/sdk/errors.js';
import { useLanguage } from './language.js';

/** In place of a screen that threw, or whose code could not be fetched. */
export function Crashed(): ReactNode {
  const { t, language } = useLanguage();
  const reload = (
    <Button color="inherit" onClick={() => location.reload()}>
      {t('web:retry')}
    </Button>
  );
  return (
    <Alert severity="error" action={reload} sx={{ m: 3 }}>
      {describeError(useRouteError(), language)}
    </Alert>
  );
}
