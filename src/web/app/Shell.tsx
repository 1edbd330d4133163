import { Alert, Box, Button } from '@mui/material';
import { useIsFetching } from '@tanstack/react-query';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import { Navigate, Outlet, useLocation, useNavigate, useNavigation } from 'react-router-dom';
import { RegistrationNotice } from '../screens/administration/RegistrationNotice.js';
import { isUploading, manager, restoreUploads } from '../upload/state.js';
import { useCall, useHints } from './calls.js';
import { api, client, useSession } from './client.js';
import { closeDialogs, confirm, Dialogs } from './dialogs.js';
import { useLanguage } from './language.js';
import { LeavingGuard } from './LeavingGuard.js';
import { mayOpen } from './sections.js';
import { useStore } from './store.js';
import { showError, toast } from './toast.js';
import { TopMenu } from './TopMenu.js';

const UploadManager = lazy(() => import('../upload/UploadManager.js'));

const MAIN_ID = 'main';

/** Out of sight until Tab reaches it. */
function SkipMenu(): ReactNode {
  const { t } = useLanguage();
  return (
    <Button
      variant="contained"
      onClick={() => document.getElementById(MAIN_ID)?.focus()}
      sx={{ position: 'fixed', top: -100, left: 8, zIndex: 'tooltip', '&:focus': { top: 8 } }}
    >
      {t('web:skipMenu')}
    </Button>
  );
}

function Refused(): ReactNode {
  const { t } = useLanguage();
  const { pathname } = useLocation();
  // A page is drawn some time after the address changes. One that was left before the account changed is no refusal.
  const [isAskedFor] = useState(pathname === window.location.pathname);
  useEffect(() => {
    if (isAskedFor) toast.error(t('web:noAccess'));
  }, [t, isAskedFor]);
  return <Navigate to="/projects" replace />;
}

/** What belongs to one login. It starts afresh for the next. */
function Workplace({ isAllowed }: { isAllowed: boolean }): ReactNode {
  const { pathname, search } = useLocation();
  const { view } = useStore(manager);
  useCall(api.setups.settings, {});
  useHints();
  const isLeaving = useNavigation().state !== 'idle';
  const isLoading = useIsFetching({ predicate: ({ state }) => state.data === undefined }) > 0;
  useEffect(() => void restoreUploads(), []);
  useEffect(() => {
    return () => {
      sessionStorage.setItem('varya.previousPage', pathname);
      closeDialogs();
    };
  }, [pathname]);
  return (
    <>
      <Box
        component="main"
        id={MAIN_ID}
        data-address={pathname + search}
        tabIndex={-1}
        aria-busy={isLeaving || isLoading}
        sx={{
          flex: 1,
          minHeight: 0,
          overflow: 'auto',
          outline: 0,
          px: 2,
          py: 1.5,
          display: 'flex',
          flexDirection: 'column',
          gap: 1,
        }}
      >
        {isAllowed ? <Outlet /> : <Refused />}
      </Box>
      <Suspense>{view !== 'closed' && <UploadManager />}</Suspense>
    </>
  );
}

/** The menu around every screen that needs a login. */
export function Shell(): ReactNode {
  const { t } = useLanguage();
  const session = useSession();
  const navigate = useNavigate();
  const { pathname, search } = useLocation();
  const [hasLeft, setLeft] = useState(false);
  // The page that was open must be gone first, or staff would read it again under their own name.
  const [isReturning, setReturning] = useState(false);
  const mayReturn = isReturning && pathname === '/projects';
  useEffect(() => {
    if (mayReturn)
      void client
        .logout()
        .catch(showError)
        .finally(() => setReturning(false));
  }, [mayReturn]);
  // After a session that expired, logging in again leads back to the same page.
  if (!session) return <Navigate to="/" replace state={hasLeft ? null : { from: pathname + search }} />;

  const { backup } = client.session;
  const logOut = async () => {
    if (backup) {
      await navigate('/projects');
      return setReturning(location.pathname === '/projects');
    }
    setLeft(true);
    await client.logout().catch(showError);
  };
  const askToLogOut = async () => {
    if (
      await confirm(t(isUploading() ? 'web:logout.uploading' : 'web:logout.question'), t('web:logout.action'))
    )
      await logOut();
  };
  return (
    <Box key={session.accessToken} sx={{ height: '100vh', display: 'flex', flexDirection: 'column' }}>
      <SkipMenu />
      {backup && (
        <Alert
          severity="error"
          variant="filled"
          square
          sx={{ py: 0, alignItems: 'center' }}
          action={
            <Button
              color="inherit"
              size="small"
              variant="outlined"
              onClick={() => void (isUploading() ? askToLogOut() : logOut())}
            >
              {t('web:loginAs.back')}
            </Button>
          }
        >
          {t('web:loginAs.banner', { email: session.email })}
        </Alert>
      )}
      <TopMenu session={session} onLogOut={() => void askToLogOut()} />
      {session.role === 'admin' && <RegistrationNotice />}
      <Workplace isAllowed={mayOpen(pathname, session.role)} />
      <Dialogs />
      <LeavingGuard />
    </Box>
  );
}
