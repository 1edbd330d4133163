import ContrastIcon from '@mui/icons-material/Contrast';
import LogoutIcon from '@mui/icons-material/Logout';
import { AppBar, Box, Button, IconButton, Toolbar, Typography, useColorScheme } from '@mui/material';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'react-router-dom';
import type { Session } from '../../core/contract/accounts.js';
import { LanguageToggle } from '../components/LanguageToggle.js';
import { UploadIndicator } from '../upload/UploadIndicator.js';
import { useLanguage } from './language.js';
import { placeOf, SECTIONS } from './sections.js';
import { TaskIndicator } from './TaskIndicator.js';

const ITEM = { minWidth: 0, px: 1, whiteSpace: 'nowrap', '&[aria-current]': { bgcolor: '#ffffff26' } };

export function TopMenu({ session, onLogOut }: { session: Session; onLogOut(): void }): ReactNode {
  const { t } = useLanguage();
  const { pathname } = useLocation();
  const { colorScheme, setMode } = useColorScheme();
  const current = placeOf(pathname)?.section;
  return (
    <AppBar position="static" elevation={0}>
      <Toolbar variant="dense" disableGutters sx={{ px: 2, gap: 0.5, flexWrap: 'wrap' }}>
        <Typography sx={{ fontWeight: 700, fontSize: '1.1rem', mr: 1 }}>Varya</Typography>
        <Box component="nav" aria-label={t('web:menu.title')} sx={{ flexGrow: 1 }}>
          {SECTIONS.filter(({ roles }) => roles.includes(session.role)).map((section) => (
            <Button
              key={section.name}
              component={Link}
              to={section.tabs[0].path}
              color="inherit"
              aria-current={section === current ? 'page' : undefined}
              sx={ITEM}
            >
              {t(`web:menu.${section.name}`)}
            </Button>
          ))}
        </Box>
        <TaskIndicator />
        <UploadIndicator />
        <LanguageToggle />
        <IconButton
          color="inherit"
          size="small"
          title={t('web:menu.theme')}
          onClick={() => setMode(colorScheme === 'dark' ? 'light' : 'dark')}
        >
          <ContrastIcon fontSize="small" />
        </IconButton>
        <Button
          component={Link}
          to="/account"
          color="inherit"
          title={t('web:menu.account')}
          aria-current={pathname === '/account' ? 'page' : undefined}
          sx={ITEM}
        >
          <Box component="span" sx={{ maxWidth: 170, overflow: 'hidden', textOverflow: 'ellipsis' }}>
            {session.email}
          </Box>
        </Button>
        <IconButton color="inherit" size="small" title={t('web:logout.action')} onClick={onLogOut}>
          <LogoutIcon fontSize="small" />
        </IconButton>
      </Toolbar>
    </AppBar>
  );
}
