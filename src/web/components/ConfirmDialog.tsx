import { Button, Dialog, DialogActions, DialogTitle } from '@mui/material';
import type { ReactNode } from 'react';
import { useLanguage } from '../app/language.js';

interface Props {
  question: string;
  action: string;
  onConfirm(): void;
  onCancel(): void;
}

export function ConfirmDialog({ question, action, onConfirm, onCancel }: Props): ReactNode {
  const { t } = useLanguage();
  return (
    <Dialog open onClose={onCancel} maxWidth="xs" fullWidth>
      <DialogTitle>{question}</DialogTitle>
      <DialogActions>
        <Button onClick={onCancel}>{t('web:cancel')}</Button>
        <Button variant="contained" autoFocus onClick={onConfirm}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
