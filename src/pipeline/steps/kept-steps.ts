// Finished steps on a disk. Each is a folder that appears by one rename, whole, and is never written again.
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { errorCode } from '../../core/errors.js';
import type { Command } from '../programs/run.js';

export interface StepRecord<Value> {
  value: Value;
  attempt: number;
  /** What it logged and ran, for the log and the provenance of whoever takes it over. */
  lines: string[];
  pipes: (readonly Command[])[];
}

/** Holds the stamps of the others, so that a file that was cut short or changed since is noticed. */
const STAMPS_FILE = '.stamps';
const RECORD_FILE = '.record';

/** A file's size and time. Its inode and the time of that differ between machines and between links. */
export async function contentStamp(path: string): Promise<string> {
  const { size, mtimeMs } = await stat(path);
  return `${size}:${mtimeMs}`;
}

export async function stampsIn(folder: string): Promise<Map<string, string>> {
  const names = (await readdir(folder)).filter((name) => name !== STAMPS_FILE).sort();
  return new Map(
    await Promise.all(names.map(async (name) => [name, await contentStamp(join(folder, name))] as const)),
  );
}

/** After a loss of power, a file that was not flushed can have its size and not its bytes. */
export async function flushFiles(folder: string): Promise<void> {
  const files = (await readdir(folder, { withFileTypes: true })).filter((entry) => entry.isFile());
  await Promise.all(
    files.map(async ({ name }) => {
      const handle = await open(join(folder, name));
      await handle.sync().finally(() => handle.close());
    }),
  );
}

const listStamps = async (folder: string) => JSON.stringify([...(await stampsIn(folder))]);

export class KeptSteps {
  private constructor(
    private readonly folder: string,
    private readonly names: Set<string>,
  ) {}

  /** Lists the folder anew, since NFS may remember for a minute that a name was not there. */
  static async open(folder: string): Promise<KeptSteps> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return new KeptSteps(folder, new Set(await readdir(folder)));
  }

  folderOf(name: string): string {
    return join(this.folder, name);
  }

  /** A damaged step is removed, to be done again. */
  async has(name: string): Promise<boolean> {
    if (!this.names.has(name)) return false;
    const folder = this.folderOf(name);
    const isWhole = await Promise.all([readFile(join(folder, STAMPS_FILE), 'utf8'), listStamps(folder)]).then(
      ([then, now]) => then === now,
      (error: unknown) => {
        if (errorCode(error) === 'ENOENT') return false;
        throw error;
      },
    );
    if (!isWhole) await this.drop((each) => each === name);
    return isWhole;
  }

  async read<Value>(name: string): Promise<StepRecord<Value>> {
    return deserialize(await readFile(join(this.folderOf(name), RECORD_FILE))) as StepRecord<Value>;
  }

  /** `draft` holds the step's files, and must be on the same disk. */
  async add(name: string, draft: string, record: StepRecord<unknown>): Promise<void> {
    await writeFile(join(draft, RECORD_FILE), serialize(record));
    await flushFiles(draft);
    await writeFile(join(draft, STAMPS_FILE), await listStamps(draft));
    await rename(draft, this.folderOf(name)).catch((error: unknown) => {
      // A worker that was given up for lost has finished the same step.
      if (!['ENOTEMPTY', 'EEXIST'].includes(errorCode(error) ?? '')) throw error;
    });
    this.names.add(name);
  }

  async drop(isDropped: (name: string) => boolean): Promise<void> {
    for (const name of [...this.names].filter(isDropped)) {
      this.names.delete(name);
      await rm(this.folderOf(name), { recursive: true, force: true, maxRetries: 3 });
    }
  }
}
