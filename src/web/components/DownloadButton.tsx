import DownloadIcon from '@mui/icons-material/FileDownloadOutlined';
import { Button, type ButtonProps } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Download } from '../../core/sdk/client.js';
import { toBlob } from '../../core/sdk/transport.js';

/** A plain link could not carry the token, so the file is fetched and then handed to the browser. */
async function save({ body, name = '', type }: Download): Promise<void> {
  const href = URL.createObjectURL(await toBlob(body, type));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function DownloadButton({ open, ...button }: ButtonProps & { open(): Promise<Download> }): ReactNode {
  const download = useMutation({ mutationFn: async () => save(await open()) });
  return (
    <Button
      startIcon={<DownloadIcon />}
      loading={download.isPending}
      onClick={() => download.mutate()}
      {...button}
    />
  );
}
