import { Chip, CircularProgress } from '@mui/material';
import { useEffect, useState, type ReactNode } from 'react';
import { pollTaskProgress } from '../../core/sdk/polling.js';
import { client } from './client.js';
import { useLanguage } from './language.js';
import { showError } from './toast.js';

export function TaskIndicator(): ReactNode {
  const { t } = useLanguage();
  const [count, setCount] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    void pollTaskProgress(client, { signal: stop.signal, onProgress: setCount, onError: showError });
    return () => stop.abort();
  }, []);
  if (count === 0) return null;
  return (
    <Chip
      role="status"
      icon={<CircularProgress size={12} color="inherit" aria-hidden />}
      label={t('web:tasks', { count })}
      sx={{ color: 'inherit', borderColor: 'currentColor', '& .MuiChip-icon': { color: 'inherit', ml: 1 } }}
    />
  );
}
