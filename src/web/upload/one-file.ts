import { browserFileSource } from '../../core/sdk/upload/source.js';
import { uploader } from './transfer.js';

/** Sends a form's VCF, BAM or CRAM, and gives its id. Sent again, it goes on from where it stopped. */
export async function uploadedFile(file: File): Promise<number> {
  return (await uploader.upload(browserFileSource(file), { purpose: 'import' })).id;
}
