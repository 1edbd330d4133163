import { Alert, Stack } from '@mui/material';
import { useSyncExternalStore, type ReactNode } from 'react';
import { useLanguage } from './language.js';
import { toast } from './toast.js';

export function Toasts(): ReactNode {
  const { t } = useLanguage();
  const toasts = useSyncExternalStore(toast.subscribe, toast.current);
  return (
    <Stack spacing={1} sx={{ position: 'fixed', bottom: 72, left: 24, zIndex: 'snackbar', maxWidth: 460 }}>
      {toasts.map((item) => (
        <Alert
          key={item.text}
          severity={item.severity}
          variant="filled"
          closeText={t('web:close')}
          onClose={() => toast.dismiss(item)}
          sx={{ whiteSpace: 'pre-line' }}
        >
          {item.text}
        </Alert>
      ))}
    </Stack>
  );
}
