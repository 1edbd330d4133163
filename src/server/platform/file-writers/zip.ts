import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';

export interface ZipEntry {
  name: string;
  open(): Promise<AsyncIterable<string | Uint8Array>> | AsyncIterable<string | Uint8Array> | Iterable<string>;
}

/**
 * A ZIP as a stream. Each entry is opened only when its turn comes, so memory does not grow with their number or size.
 * JSZip, which docx-templates brings, cannot write one past 4 GB.
 */
export function zipStream(entries: ZipEntry[]): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error) => output.destroy(error);
  zip.on('error', fail);
  for (const { name, open } of entries) {
    async function* bytes() {
      for await (const chunk of await open()) yield typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    }
    zip.addReadStreamLazy(name, { compress: !/\.(gz|pdf|docx)$/.test(name) }, (provide) => {
      const stream = Readable.from(bytes(), { objectMode: false }).on('error', fail);
      output.once('close', () => stream.destroy());
      provide(null, stream);
    });
  }
  output.setMaxListeners(0);
  zip.end();
  return output;
}
