import UploadIcon from '@mui/icons-material/Upload';
import { Button } from '@mui/material';
import type { ReactNode } from 'react';
import { useLanguage } from '../app/language.js';
import { useStore } from '../app/store.js';
import { manager, openUploads, percentOf } from './state.js';

export function UploadIndicator(): ReactNode {
  const { t } = useLanguage();
  const { items } = useStore(manager);
  if (items.length === 0) return null;
  return (
    <Button
      color="inherit"
      startIcon={<UploadIcon />}
      title={t('web:upload.title')}
      onClick={() => openUploads()}
    >
      {percentOf(items)}%
    </Button>
  );
}
