import CloseIcon from '@mui/icons-material/Close';
import MinimizeIcon from '@mui/icons-material/Minimize';
import OpenInFullIcon from '@mui/icons-material/OpenInFull';
import { Box, IconButton, Paper, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { useLanguage } from '../app/language.js';
import { SHOWN_IN_PLACE } from '../app/queries.js';
import { useStore } from '../app/store.js';
import { FilesStep } from './FilesStep.js';
import { SamplesStep } from './SamplesStep.js';
import { changeManager, isMoving, manager, percentOf } from './state.js';
import { forgetDeleted, resumeCopies } from './transfer.js';

const SIZES = {
  minimised: { width: 380 },
  open: { width: 'min(900px, 100vw - 32px)', maxHeight: '72vh' },
  maximised: { top: 60, left: 16 },
};

/** Floats over every screen. Closing it only hides it: the menu's percentage brings it back. */
export default function UploadManager(): ReactNode {
  const { t } = useLanguage();
  const { view, step, items } = useStore(manager);
  useEffect(resumeCopies, []);
  // Like any query it is asked again after each change, and so after a file is deleted.
  useQuery({
    queryKey: ['upload list'],
    queryFn: forgetDeleted,
    enabled: !items.some(isMoving),
    refetchOnWindowFocus: true,
    meta: SHOWN_IN_PLACE,
  });
  if (view === 'closed') return null;
  const hasErrors = items.some(({ stage }) => stage === 'error' || stage === 'interrupted');
  const state = hasErrors ? 'errors' : items.some(isMoving) ? 'moving' : 'completed';
  const isMinimised = view === 'minimised';
  return (
    <Paper
      component="section"
      aria-label={t('web:upload.title')}
      elevation={8}
      sx={{
        position: 'fixed',
        right: 16,
        bottom: 16,
        zIndex: 'drawer',
        display: 'flex',
        flexDirection: 'column',
        ...SIZES[view],
      }}
    >
      <Box
        sx={{
          display: 'flex',
          alignItems: 'center',
          gap: 0.5,
          pl: 2,
          pr: 1,
          py: 0.75,
          borderBottom: isMinimised ? 0 : 1,
          borderColor: 'divider',
        }}
      >
        <Typography component="h2" sx={{ fontWeight: 600 }}>
          {t(isMinimised ? 'web:upload.title' : `web:upload.step${step}`)}
        </Typography>
        <Typography
          variant="body2"
          sx={{ flex: 1, ml: 1, color: hasErrors ? 'error.main' : 'text.secondary' }}
        >
          {items.length > 0 && t(`web:upload.state.${state}`, { percent: percentOf(items) })}
        </Typography>
        {!isMinimised && (
          <IconButton
            size="small"
            title={t('web:upload.minimise')}
            onClick={() => changeManager({ view: 'minimised' })}
          >
            <MinimizeIcon fontSize="small" />
          </IconButton>
        )}
        <IconButton
          size="small"
          title={t(view === 'maximised' ? 'web:upload.restore' : 'web:upload.maximise')}
          onClick={() => changeManager({ view: view === 'open' ? 'maximised' : 'open' })}
        >
          <OpenInFullIcon fontSize="small" />
        </IconButton>
        <IconButton
          size="small"
          title={t('web:close')}
          onClick={() => changeManager({ view: 'closed', step: 1 })}
        >
          <CloseIcon fontSize="small" />
        </IconButton>
      </Box>
      {/* Hidden and not removed, so that corrections made in step 2 stay. */}
      <Box
        sx={{
          display: isMinimised ? 'none' : 'flex',
          flexDirection: 'column',
          flex: 1,
          minHeight: 0,
          gap: 1.5,
          p: 2,
        }}
      >
        {step === 1 ? <FilesStep /> : <SamplesStep />}
      </Box>
    </Paper>
  );
}
