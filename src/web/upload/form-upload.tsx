// A VCF, BAM or CRAM that is chosen in a form goes when the form is saved.
import { Box, LinearProgress } from '@mui/material';
import type { ReactNode } from 'react';
import { formatBytes } from '../../core/format/values.js';
import type { UploadProgress } from '../../core/sdk/upload/uploader.js';
import { useLanguage } from '../app/language.js';
import { Store, useStore } from '../app/store.js';
import { uploadedFile } from './one-file.js';

type Moving = Store<(UploadProgress & { name: string }) | undefined>;

/** The form may be scrolled to its end. */
const bringIntoView = (element: Element | null) => void element?.scrollIntoView({ block: 'center' });

function Notice({ moving, idleText }: { moving: Moving; idleText: string }): ReactNode {
  const { t, language } = useLanguage();
  const progress = useStore(moving);
  if (!progress) return idleText;
  const { name, sentBytes, totalBytes } = progress;
  const amounts = { sent: formatBytes(sentBytes, language), size: formatBytes(totalBytes, language) };
  return (
    <Box ref={bringIntoView} sx={{ width: 'min(600px, 60vw)' }}>
      {t('web:upload.sending', { name, ...amounts })}
      <LinearProgress aria-label={name} variant="determinate" value={(100 * sentBytes) / totalBytes} />
    </Box>
  );
}

interface FormUpload {
  /** For the form: the progress while a file goes, and `idleText` otherwise. */
  notice: ReactNode;
  /** Gives the file's id. Sent again, it goes on from where it stopped. */
  send(file: File, signal: AbortSignal): Promise<number>;
}

export function formUpload(idleText: string): FormUpload {
  const moving: Moving = new Store<ReturnType<Moving['get']>>(undefined);
  return {
    notice: <Notice moving={moving} idleText={idleText} />,
    async send(file, signal) {
      const onProgress = (progress: UploadProgress) => moving.set({ ...progress, name: file.name });
      try {
        return await uploadedFile(file, { signal, onProgress });
      } finally {
        moving.set(undefined);
      }
    },
  };
}
