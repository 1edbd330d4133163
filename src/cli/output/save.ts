import { mkdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { safeFileName } from '../../core/format/file-name.js';
import { plainText } from '../../core/format/plain-text.js';
import { saveDownload } from '../../core/node/files.js';
import type { Download } from '../../core/sdk/client.js';
import type { Context } from '../context.js';
import { writeOut } from './table.js';

/**
 * Saves to a file, into a folder under the server's name for it, or with `-` to stdout, and prints the path.
 * A name that the person did not choose replaces nothing without `--yes`: it may be another patient's report.
 */
export async function saveAs(context: Context, download: Download, out = '.'): Promise<void> {
  if (out === '-') {
    for await (const chunk of download.body) await writeOut(context, chunk);
    return;
  }
  const statsOf = (path: string) => stat(path).catch(() => null);
  const isFolder = (await statsOf(out))?.isDirectory() ?? out.endsWith('/');
  const path = resolve(isFolder ? join(out, safeFileName(download.name ?? 'download')) : out);
  if (isFolder && !context.options.yes && (await statsOf(path))) {
    for await (const _ of download.body) break;
    throw new InputError('cli:save.exists', { path });
  }
  if (isFolder) await mkdir(out, { recursive: true });
  await saveDownload(download, path);
  context.print(context.options.json ? JSON.stringify({ path }) : plainText(path));
}
