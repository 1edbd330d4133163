import { Alert, Box, Button, Paper, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Navigate, useLocation, useSearchParams } from 'react-router-dom';
import { api, useSession } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { showError, toast } from '../../app/toast.js';
import { LanguageToggle } from '../../components/LanguageToggle.js';
import { usePageTitle } from '../../components/page-title.js';
import { FirstScreen } from './FirstScreen.js';
import { SignOnButton, SignOnReturn } from './SignOn.js';
import { ForgottenPasswordForm, LoginForm, NewPasswordForm, RegistrationForm } from './account-forms.js';

const FORMS = { login: LoginForm, register: RegistrationForm, forgotten: ForgottenPasswordForm };

/** Follows the link of a confirmation letter, once. */
function useEmailConfirmation(
  token: string | null,
  isLoggedIn: boolean,
  onConfirmed: (notice: string) => void,
): void {
  const { t } = useLanguage();
  const isUsed = useRef(false);
  useEffect(() => {
    if (!token || isUsed.current) return;
    isUsed.current = true;
    if (isLoggedIn) return toast.error(t('web:login.alreadyAuthenticated'));
    api.registration
      .confirmEmail({ email_confirmation_token: token })
      .then(({ email }) => onConfirmed(t('web:login.confirmed', { email })), showError);
  }, [token, isLoggedIn, onConfirmed, t]);
}

function Card({ children }: { children: ReactNode }): ReactNode {
  const { t } = useLanguage();
  usePageTitle(t('web:login.title'));
  return (
    <Box component="main" sx={{ minHeight: '100vh', display: 'grid', placeItems: 'center', p: 2 }}>
      <Paper variant="outlined" sx={{ width: 400, p: 4, display: 'grid', gap: 2 }}>
        <Box sx={{ display: 'flex', justifyContent: 'space-between', alignItems: 'center' }}>
          <Typography variant="h1" sx={{ fontSize: '1.7rem', color: 'primary.main' }}>
            Varya
          </Typography>
          <LanguageToggle />
        </Box>
        <Typography sx={{ color: 'text.secondary' }}>{t('web:login.tagline')}</Typography>
        {children}
      </Paper>
    </Box>
  );
}

export function LoginScreen(): ReactNode {
  const { t } = useLanguage();
  const session = useSession();
  const cameFrom = (useLocation().state as { from?: string } | null)?.from;
  const [parameters, setParameters] = useSearchParams();
  const [{ form, notice }, setView] = useState<{ form: keyof typeof FORMS; notice?: string }>({
    form: 'login',
  });
  const { data: site } = useQuery({
    queryKey: ['beforeLogin'],
    queryFn: ({ signal }) => api.setups.beforeLogin({}, { signal }),
    enabled: !session,
  });
  const show = (next: keyof typeof FORMS, text?: string) => {
    // A token must not stay in the address bar.
    if (parameters.size > 0) setParameters({}, { replace: true });
    setView({ form: next, notice: text });
  };
  const onDone = (text: string) => show('login', text);
  useEmailConfirmation(parameters.get('email_confirmation_token'), session !== null, onDone);

  const resetToken = parameters.get('password_reset_token');
  if (session && !resetToken) return cameFrom ? <Navigate to={cameFrom} replace /> : <FirstScreen />;
  const CurrentForm = FORMS[form];
  const isLogin = form === 'login' && !resetToken;
  return (
    <Card>
      {notice && <Alert severity="success">{notice}</Alert>}
      {isLogin && site?.sign_on && <SignOnButton name={site.sign_on.name} from={cameFrom} />}
      {isLogin && site?.sign_on?.is_required && (
        <Typography variant="body2" sx={{ color: 'text.secondary' }}>
          {t('web:signOn.adminsOnly')}
        </Typography>
      )}
      {resetToken ? (
        <NewPasswordForm token={resetToken} onDone={onDone} />
      ) : (
        <CurrentForm key={notice} onDone={onDone} />
      )}
      <Box sx={{ display: 'flex', justifyContent: 'space-between' }}>
        {isLogin ? (
          <>
            <Button onClick={() => show('forgotten')}>{t('web:login.forgotten')}</Button>
            {site?.registration_open && (
              <Button onClick={() => show('register')}>{t('web:login.noAccount')}</Button>
            )}
          </>
        ) : (
          <Button onClick={() => show('login')}>{t('web:login.back')}</Button>
        )}
      </Box>
    </Card>
  );
}

export const SignOnScreen = (): ReactNode => (
  <Card>
    <SignOnReturn />
  </Card>
);
