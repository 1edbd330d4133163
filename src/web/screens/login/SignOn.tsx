import { Alert, Button, LinearProgress, TextField } from '@mui/material';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Link, useLocation, useNavigate } from 'react-router-dom';
import { TERMINAL_STATE } from '../../../core/contract/single-sign-on.js';
import { VaryaError } from '../../../core/errors.js';
import { describeError } from '../../../core/sdk/errors.js';
import { api, client } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { showError } from '../../app/toast.js';

/** In the tab's storage, so that only the tab that began a login can end it. */
const ATTEMPT_KEY = 'varya.signOn';
/** After a logout the next person may sit down at this browser, while the provider still remembers the last. */
const HAS_LEFT_KEY = 'varya.signOn.hasLeft';

interface Attempt {
  login_token: string;
  from?: string;
}

client.session.onChange((change) => {
  if (change === 'logout' && !client.session.current) localStorage.setItem(HAS_LEFT_KEY, '1');
});

async function begin(from: string | undefined): Promise<void> {
  const { url, login_token } = await api.singleSignOn.start({
    asks_again: localStorage.getItem(HAS_LEFT_KEY) !== null,
  });
  sessionStorage.setItem(ATTEMPT_KEY, JSON.stringify({ login_token, from } satisfies Attempt));
  location.assign(url);
}

/** Gives the page that the person had asked for. */
async function finish(answer: string): Promise<string | undefined> {
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT_KEY) ?? 'null') as Attempt | null;
  sessionStorage.removeItem(ATTEMPT_KEY);
  if (!attempt || !answer) throw new VaryaError('web:signOn.notBegunHere');
  // A provider that has refused one person would otherwise offer the same one for ever.
  localStorage.setItem(HAS_LEFT_KEY, '1');
  client.session.begin(await api.singleSignOn.finish({ login_token: attempt.login_token, answer }));
  localStorage.removeItem(HAS_LEFT_KEY);
  return attempt.from;
}

export function SignOnButton({ name, from }: { name: string; from: string | undefined }): ReactNode {
  const { t } = useLanguage();
  return (
    <Button variant="outlined" size="large" onClick={() => void begin(from).catch(showError)}>
      {t('web:signOn.action', { name })}
    </Button>
  );
}

function ForTerminal({ answer }: { answer: string }): ReactNode {
  const { t } = useLanguage();
  return (
    <TextField
      label={t('web:signOn.answer')}
      value={answer}
      autoFocus
      onFocus={({ target }) => target.select()}
      helperText={t('web:signOn.paste')}
      slotProps={{ htmlInput: { readOnly: true } }}
    />
  );
}

function ForBrowser({ answer }: { answer: string }): ReactNode {
  const { t, language } = useLanguage();
  const navigate = useNavigate();
  const [error, setError] = useState<unknown>();
  const isUsed = useRef(false);
  useEffect(() => {
    if (isUsed.current) return;
    isUsed.current = true;
    finish(answer).then((from) => navigate('/', { replace: true, state: { from } }), setError);
  }, [answer, navigate]);
  if (!error) return <LinearProgress aria-label={t('web:loading')} />;
  return (
    <>
      <Alert severity="error">{describeError(error, language)}</Alert>
      <Button component={Link} to="/" replace>
        {t('web:login.back')}
      </Button>
    </>
  );
}

/** What the page shows when the provider has sent someone back. */
export function SignOnReturn(): ReactNode {
  const answer = useLocation().search.slice(1);
  const isTerminal = new URLSearchParams(answer).get('state')?.startsWith(TERMINAL_STATE);
  return isTerminal ? <ForTerminal answer={answer} /> : <ForBrowser answer={answer} />;
}
