import type { Download } from '../../core/sdk/client.js';
import { toBlob } from '../../core/sdk/transport.js';

export function saveBlob(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A plain link could not carry the token, so the file is fetched and then handed to the browser. */
export async function download(opening: Promise<Download>): Promise<void> {
  const { body, name = '', type } = await opening;
  saveBlob(await toBlob(body, type), name);
}
