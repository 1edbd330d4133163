import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import type { HeldPart, UploadedPart } from '../../../core/contract/files.js';
import { errorCode, InputError } from '../../../core/errors.js';
import { notFound } from '../errors.js';
import { partBytes, partCount, requirePart, type Upload } from './storage.js';

/** A socket gives 64 KiB at a time; writing that often would cost more than the hashing. */
const WRITE_BYTES = 1 << 20;
const SHA256_HEX_LENGTH = 64;

interface Turn {
  uploadId: string;
  /** Null for work on the whole upload. */
  part: number | null;
  supersede: AbortController;
  done: Promise<unknown>;
}

/**
 * Multipart uploads into a folder. Each part is written straight to its place in one file, so completing even
 * 500 GB is a rename. A part's record is removed before it is written, and made once its bytes are on the disk.
 */
export class FolderUploads {
  private readonly turns = new Set<Turn>();

  constructor(private readonly root: string) {}

  async begin(): Promise<string> {
    const id = randomUUID();
    await mkdir(join(this.root, id, 'parts'), { recursive: true, mode: 0o700 });
    await writeFile(join(this.root, id, 'data'), '');
    return id;
  }

  receive(upload: Upload, part: number, body: Readable, sha256: string | undefined): Promise<UploadedPart> {
    requirePart(upload, part);
    return this.takeTurn(upload, part, async (superseded) => {
      const record = join(this.root, upload.id, 'parts', String(part));
      await rm(record, { force: true });
      const digest = await this.write(upload, part, addAbortSignal(superseded, body));
      if (sha256 !== undefined && sha256 !== digest.toString('base64'))
        throw new InputError('server:upload.checksum', { part });
      await writeFile(record, digest.toString('hex'));
      return { PartNumber: part, ETag: `"${digest.toString('hex')}"` };
    });
  }

  async held(upload: Upload): Promise<HeldPart[] | null> {
    const folder = join(this.root, upload.id, 'parts');
    const parts: HeldPart[] = [];
    const names = await readdir(folder).catch((error: unknown) => {
      if (errorCode(error) === 'ENOENT') return null;
      throw error;
    });
    if (!names) return null;
    for (const name of names) {
      const hex = await readFile(join(folder, name), 'utf8').catch(() => '');
      if (hex.length !== SHA256_HEX_LENGTH) continue;
      parts.push({
        PartNumber: Number(name),
        ETag: `"${hex}"`,
        ChecksumSHA256: Buffer.from(hex, 'hex').toString('base64'),
      });
    }
    return parts.sort((a, b) => a.PartNumber - b.PartNumber);
  }

  /** Checks that every part is there and is the one that the client names. Returns the whole file's path. */
  async verify(upload: Upload, parts: UploadedPart[]): Promise<string> {
    const bare = (list: UploadedPart[]) =>
      new Map(list.map(({ PartNumber, ETag }) => [PartNumber, ETag.replaceAll('"', '')]));
    const held = bare((await this.held(upload)) ?? []);
    const named = bare(parts);
    for (let part = 1; part <= partCount(upload); part++) {
      if (!held.has(part) || held.get(part) !== named.get(part))
        throw new InputError('server:upload.partMissing', { part });
    }
    return join(this.root, upload.id, 'data');
  }

  discard(upload: Upload): Promise<void> {
    return rm(join(this.root, upload.id), { recursive: true, force: true });
  }

  /** Runs with no part being written, so that none can land in a file that is already finished. */
  exclusively(upload: Upload, work: () => Promise<void>): Promise<void> {
    return this.takeTurn(upload, null, work);
  }

  /** Waits for earlier work on the same bytes. A part that is still arriving is cut off: its sender has given up. */
  private takeTurn<Result>(
    upload: Upload,
    part: number | null,
    work: (superseded: AbortSignal) => Promise<Result>,
  ) {
    const rivals = [...this.turns].filter(
      (turn) => turn.uploadId === upload.id && (part === null || turn.part === null || turn.part === part),
    );
    for (const rival of rivals) rival.supersede.abort();
    const supersede = new AbortController();
    const done = Promise.allSettled(rivals.map((rival) => rival.done)).then(() => work(supersede.signal));
    const turn = { uploadId: upload.id, part, supersede, done };
    this.turns.add(turn);
    return done.finally(() => this.turns.delete(turn));
  }

  private async write(upload: Upload, part: number, body: Readable): Promise<Buffer> {
    const start = (part - 1) * upload.chunkSize;
    const expected = partBytes(upload, part);
    const wrongSize = () => new InputError('server:upload.partSize', { part, bytes: expected });
    const file = await open(join(this.root, upload.id, 'data'), 'r+').catch((error: unknown) => {
      throw errorCode(error) === 'ENOENT' ? notFound('server:upload.notFound', upload.id) : error;
    });
    const hash = createHash('sha256');
    let received = 0;
    let written = 0;
    let pending: Buffer[] = [];
    const writePending = async () => {
      const bytes = Buffer.concat(pending);
      pending = [];
      for (let offset = 0; offset < bytes.length;) {
        offset += (await file.write(bytes, offset, bytes.length - offset, start + written + offset))
          .bytesWritten;
      }
      written += bytes.length;
    };
    try {
      for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        received += chunk.length;
        if (received > expected) throw wrongSize();
        hash.update(chunk);
        pending.push(chunk);
        if (received - written >= WRITE_BYTES) await writePending();
      }
      if (received !== expected) throw wrongSize();
      await writePending();
      await file.datasync();
      return hash.digest();
    } finally {
      await file.close();
    }
  }
}
