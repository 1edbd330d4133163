import { browserFileSource } from '../../core/sdk/upload/source.js';
import type { UploadOptions } from '../../core/sdk/upload/uploader.js';
import { uploader } from './transfer.js';

/** Sends a form's VCF, BAM or CRAM, and gives its id. Sent again, it goes on from where it stopped. */
export async function uploadedFile(file: File, options: UploadOptions = {}): Promise<number> {
  return (await uploader.upload(browserFileSource(file), { ...options, purpose: 'import' })).id;
}
