// A backup's folder: `database/<table>.jsonl.gz`, `storage/<key>`, `references/`, `manifest.json` and `SHA256SUMS`.
import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { link, mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { errorCode, InputError, VaryaError } from '../../../../core/errors.js';
import { sha256OfFile } from '../../../../core/node/checksum.js';
import { checkedKey } from '../../storage/storage.js';
import { LargeMap } from './large-map.js';

const FILES_AT_ONCE = 4;
export const FORMAT = 1;
const MANIFEST = 'manifest.json';
/** Written last, so a backup without it was cut short. `sha256sum -c` reads it too. */
const SUMS = 'SHA256SUMS';

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  varya: z.string(),
  created: z.string(),
  /** References name their files by paths in it. */
  home: z.string(),
  migrations: z.array(z.string()),
  lastIds: z.record(z.string(), z.number()),
  /** False for the backup before a migration, which changes only the database. */
  hasStorage: z.boolean(),
  /** The lines of SHA256SUMS. */
  files: z.int(),
});
export type Manifest = z.output<typeof manifestSchema>;

/** A few at a time, each taken only when its turn comes. A failure is thrown once those under way have ended. */
export async function forEachFile<Item>(
  items: Generator<Item>,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  // A worker that throws ends the generator, and with it the others.
  const worker = async () => {
    for (const item of items) await work(item);
  };
  const outcomes = await Promise.allSettled(Array.from({ length: FILES_AT_ONCE }, worker));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

export interface Written {
  sha256: string;
  size: number;
}

export class ArchiveWriter {
  readonly written = new LargeMap<Written>();

  private constructor(readonly folder: string) {}

  static async create(folder: string): Promise<ArchiveWriter> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    if ((await readdir(folder)).length > 0) throw new InputError('backup:notEmpty', { folder });
    return new ArchiveWriter(folder);
  }

  async write(name: string, chunks: AsyncIterable<Uint8Array>, signal?: AbortSignal): Promise<Written> {
    const hash = createHash('sha256');
    let size = 0;
    async function* measured() {
      for await (const chunk of chunks) {
        hash.update(chunk);
        size += chunk.length;
        yield chunk;
      }
    }
    await pipeline(measured(), createWriteStream(await this.makeRoom(name), { mode: 0o600, flush: true }), {
      signal,
    });
    const written = { sha256: hash.digest('hex'), size };
    this.written.set(name, written);
    return written;
  }

  /** Shares an earlier backup's copy by a hard link, if it is still intact. False if it must be written after all. */
  async share(
    name: string,
    earlier: Archive,
    size: number | undefined,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const sha256 = earlier.sums.get(name);
    if (!sha256) return false;
    const path = await this.makeRoom(name);
    try {
      await link(earlier.pathOf(name), path);
    } catch {
      return false;
    }
    const found = (await stat(path)).size;
    if ((size ?? found) !== found || (await sha256OfFile(path, signal)) !== sha256) return false;
    this.written.set(name, { sha256, size: found });
    return true;
  }

  async remove(name: string): Promise<void> {
    this.written.delete(name);
    await rm(join(this.folder, name), { force: true });
  }

  async finish(manifest: Omit<Manifest, 'format' | 'files'>): Promise<void> {
    const whole: Manifest = { format: FORMAT, ...manifest, files: this.written.size + 1 };
    await this.write(MANIFEST, Readable.from([Buffer.from(`${JSON.stringify(whole, null, 2)}\n`)]));
    const draft = join(this.folder, `${SUMS}.new`);
    await pipeline(this.lines(), createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, join(this.folder, SUMS));
    const folder = await open(this.folder);
    await folder.sync().finally(() => folder.close());
  }

  private *lines(): Generator<string> {
    for (const [name, { sha256 }] of this.written.entries()) yield `${sha256}  ${name}\n`;
  }

  /** Never writes through a name that is there, which may be a link into another backup. */
  private async makeRoom(name: string): Promise<string> {
    const path = join(this.folder, checkedKey(name));
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await this.remove(name);
    return path;
  }
}

export class Archive {
  private constructor(
    readonly folder: string,
    readonly manifest: Manifest,
    readonly sums: LargeMap<string>,
  ) {}

  static async open(folder: string): Promise<Archive> {
    const sums = new LargeMap<string>();
    const list = await open(join(folder, SUMS)).catch((error: unknown) => {
      throw ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')
        ? new InputError('backup:notOne', { folder })
        : error;
    });
    for await (const line of list.readLines()) sums.set(line.slice(66), line.slice(0, 64));
    const text = await readFile(join(folder, MANIFEST)).catch(() => Buffer.alloc(0));
    if (createHash('sha256').update(text).digest('hex') !== sums.get(MANIFEST))
      throw damaged(folder, [MANIFEST]);
    const manifest = manifestSchema.safeParse(JSON.parse(text.toString())).data;
    if (!manifest) throw new InputError('backup:newerFormat', { folder });
    if (manifest.files !== sums.size) throw damaged(folder, [SUMS]);
    return new Archive(folder, manifest, sums);
  }

  pathOf(name: string): string {
    return join(this.folder, checkedKey(name));
  }

  /** The names under one of its folders, without that folder. */
  *namesIn(part: string): Generator<string> {
    for (const name of this.sums.keys()) if (name.startsWith(`${part}/`)) yield name.slice(part.length + 1);
  }

  /** Reads every byte. */
  async requireIntact(signal?: AbortSignal): Promise<void> {
    const faulty: string[] = [];
    await forEachFile(this.sums.entries(), async ([name, sha256]) => {
      signal?.throwIfAborted();
      if ((await sha256OfFile(this.pathOf(name), signal).catch(() => null)) !== sha256) faulty.push(name);
    });
    signal?.throwIfAborted();
    if (faulty.length > 0) throw damaged(this.folder, faulty.sort());
  }
}

const damaged = (folder: string, names: string[]) =>
  new VaryaError('backup:damaged', { folder, files: names.length, names: names.slice(0, 5).join(', ') });
