import type { FilePurpose, StoredFile } from '../../core/contract/files.js';
import { InputError } from '../../core/errors.js';
import { formatBytes, formatDuration } from '../../core/format/values.js';
import { rememberedSha256 } from '../../core/node/checksum.js';
import { fileSource } from '../../core/node/files.js';
import { CancelledError } from '../../core/sdk/errors.js';
import { Uploader } from '../../core/sdk/upload/uploader.js';
import type { Connected } from '../connect.js';
import type { Progress } from '../output/progress.js';
import { sizeOfFiles, type LocalFile } from './inputs.js';

/** Makes a local file known to the server. */
export type SendFile = (file: LocalFile, purpose?: FilePurpose) => Promise<StoredFile>;

/** For the home's owner: the file stays where it is, and the server keeps its place and checksum. */
export function linkFiles({ api, home, signal, t }: Connected, progress: Progress): SendFile {
  return async (file) => {
    if (signal.aborted) throw new CancelledError();
    progress.update(file.name, { item: file, fraction: 0, state: t('cli:batch.checksum') });
    try {
      const sha256 = await rememberedSha256(file.path, home, signal);
      return await api.files.link({ path: file.path, sha256 }, { signal });
    } finally {
      progress.remove(file);
    }
  };
}

/** Shows a bar for each file that is moving, and one for all of `files`. */
export async function uploadFiles(
  connected: Connected,
  progress: Progress,
  files: LocalFile[],
): Promise<SendFile> {
  const { t, language, signal } = connected;
  const uploader = new Uploader(connected.client);
  const allBytes = await sizeOfFiles(files);
  const sent = new Map<LocalFile, number>();
  const pace = (leftBytes: number, bytesPerSecond: number) =>
    bytesPerSecond > 0
      ? t('cli:batch.pace', {
          speed: formatBytes(bytesPerSecond, language),
          left: formatDuration(leftBytes / bytesPerSecond),
        })
      : '';

  const showWhole = () => {
    const sentBytes = [...sent.values()].reduce((sum, bytes) => sum + bytes, 0);
    const detail = pace(allBytes - sentBytes, uploader.bytesPerSecond);
    if (sentBytes >= allBytes) return progress.remove(uploader);
    progress.update(t('cli:batch.allFiles'), {
      item: uploader,
      fraction: sentBytes / allBytes,
      state: formatBytes(allBytes, language),
      detail,
    });
  };

  return async (file, purpose) => {
    const source = await fileSource(file.path);
    if (source.size === 0) throw new InputError('core:upload.empty', { file: file.path });
    try {
      const stored = await uploader.upload(source, {
        signal,
        purpose,
        onProgress({ stage, sentBytes, totalBytes, bytesPerSecond }) {
          sent.set(file, sentBytes);
          showWhole();
          if (stage !== 'uploading') return;
          const detail = pace(totalBytes - sentBytes, bytesPerSecond);
          progress.update(file.name, {
            item: file,
            fraction: sentBytes / totalBytes,
            state: t('core:upload.stage.uploading'),
            detail,
          });
        },
      });
      progress.say(
        t('cli:batch.uploaded', { file: file.name, size: formatBytes(stored.client_size, language) }),
      );
      return stored;
    } finally {
      progress.remove(file);
    }
  };
}
