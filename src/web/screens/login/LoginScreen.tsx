import { Alert, Box, Button, Paper, TextField, Typography } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { Navigate, useLocation } from 'react-router-dom';
import { accounts } from '../../../core/contract/accounts.js';
import { trimStrings, validate, type FieldProblems } from '../../../core/contract/validation.js';
import { translate } from '../../../core/i18n/translate.js';
import { describeError } from '../../../core/sdk/errors.js';
import { client, useSession } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { SHOWN_IN_PLACE } from '../../app/queries.js';
import { LanguageToggle } from '../../components/LanguageToggle.js';
import { usePageTitle } from '../../components/PageHeader.js';

export function LoginScreen(): ReactNode {
  const { t, language } = useLanguage();
  const session = useSession();
  const cameFrom = (useLocation().state as { from?: string } | null)?.from;
  const [problems, setProblems] = useState<FieldProblems>({});
  const login = useMutation({
    mutationFn: ({ email, password }: { email: string; password: string }) => client.login(email, password),
    meta: SHOWN_IN_PLACE,
  });
  usePageTitle(t('web:login.title'));
  if (session) return <Navigate to={cameFrom ?? '/projects'} replace />;

  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const result = validate(
      accounts.login.input,
      trimStrings(Object.fromEntries(new FormData(event.currentTarget))),
    );
    setProblems(result.problems ?? {});
    if (!result.problems) login.mutate(result.value);
  };
  const field = (name: 'email' | 'password') => {
    const [problem] = problems[name] ?? [];
    return {
      name,
      type: name,
      label: t(`web:login.${name}`),
      error: Boolean(problem),
      helperText: problem && translate(language, problem),
    };
  };
  return (
    <Box component="main" sx={{ minHeight: '100vh', display: 'grid', placeItems: 'center', p: 2 }}>
      <Paper
        component="form"
        variant="outlined"
        noValidate
        onSubmit={submit}
        sx={{ width: 380, p: 4, display: 'grid', gap: 2 }}
      >
        <Box sx={{ display: 'flex', justifyContent: 'space-between', alignItems: 'center' }}>
          <Typography variant="h1" sx={{ fontSize: '1.7rem', color: 'primary.main' }}>
            Varya
          </Typography>
          <LanguageToggle />
        </Box>
        <Typography sx={{ color: 'text.secondary' }}>{t('web:login.tagline')}</Typography>
        {login.error && <Alert severity="error">{describeError(login.error, language)}</Alert>}
        <TextField {...field('email')} autoComplete="username" autoFocus />
        <TextField {...field('password')} autoComplete="current-password" />
        <Button type="submit" variant="contained" size="large" loading={login.isPending}>
          {t('web:login.action')}
        </Button>
      </Paper>
    </Box>
  );
}
