import { AppBar, Box, Button, Toolbar, Typography } from '@mui/material';
import { useState, type ReactNode } from 'react';
import { Navigate, NavLink, Outlet, useLocation } from 'react-router-dom';
import { ConfirmDialog } from '../components/ConfirmDialog.js';
import { LanguageToggle } from '../components/LanguageToggle.js';
import { client, useSession } from './client.js';
import { useLanguage } from './language.js';
import { TaskIndicator } from './TaskIndicator.js';
import { showError } from './toast.js';

const MENU = [{ path: '/projects', label: 'web:projects.title' }] as const;

/** The menu around every screen that needs a login. */
export function Shell(): ReactNode {
  const { t } = useLanguage();
  const session = useSession();
  const { pathname, search } = useLocation();
  const [leaving, setLeaving] = useState<'asked' | 'confirmed' | null>(null);
  // After a session that expired, logging in again leads back to the same page.
  if (!session) return <Navigate to="/" replace state={leaving ? null : { from: pathname + search }} />;

  const logOut = () => {
    setLeaving('confirmed');
    client.logout().catch(showError);
  };
  return (
    <Box sx={{ height: '100vh', display: 'flex', flexDirection: 'column' }}>
      <AppBar position="static" elevation={0}>
        <Toolbar variant="dense" sx={{ gap: 1 }}>
          <Typography sx={{ fontWeight: 700, fontSize: '1.1rem', mr: 2 }}>Varya</Typography>
          <Box component="nav" sx={{ flexGrow: 1 }}>
            {MENU.map(({ path, label }) => (
              <Button
                key={path}
                component={NavLink}
                to={path}
                color="inherit"
                sx={{ '&.active': { bgcolor: '#ffffff26' } }}
              >
                {t(label)}
              </Button>
            ))}
          </Box>
          <TaskIndicator key={session.accessToken} />
          <LanguageToggle />
          <Typography variant="body2">{session.email}</Typography>
          <Button color="inherit" onClick={() => setLeaving('asked')}>
            {t('web:logout.action')}
          </Button>
        </Toolbar>
      </AppBar>
      <Box
        component="main"
        sx={{ flex: 1, minHeight: 0, p: 2, display: 'flex', flexDirection: 'column', gap: 1.5 }}
      >
        <Outlet />
      </Box>
      {leaving === 'asked' && (
        <ConfirmDialog
          question={t('web:logout.question')}
          action={t('web:logout.action')}
          onConfirm={logOut}
          onCancel={() => setLeaving(null)}
        />
      )}
    </Box>
  );
}
