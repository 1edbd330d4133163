import { existsSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { buildOnce } from '../../../pipeline/build-once.js';
import { flushFiles } from '../../../pipeline/steps/kept-steps.js';
import { share } from '../../../pipeline/steps/steps.js';
import { digestOf } from '../digest.js';

/** What a job had to fetch or decode, kept until it ends so that its parts and later attempts need not do so again. */
export class KeptCopies {
  constructor(
    private readonly folder: string,
    private readonly scratch: string,
  ) {}

  /** Whether the file goes with this worker. */
  isPassing(path: string): boolean {
    return path.startsWith(this.scratch + sep);
  }

  /** The folder of that name, if it has been made. */
  find(name: string): string | undefined {
    return existsSync(this.pathOf(name)) ? this.pathOf(name) : undefined;
  }

  /** `fill` may leave symbolic links, also to this worker's own files. */
  make(name: string, fill: (folder: string) => Promise<void>, signal: AbortSignal): Promise<string> {
    const build = async (draft: string) => {
      await fill(draft);
      for (const entry of await readdir(draft, { withFileTypes: true })) {
        const path = join(draft, entry.name);
        const target = entry.isSymbolicLink() && (await readlink(path));
        if (!target || !this.isPassing(target)) continue;
        await share(target, path);
      }
      await flushFiles(draft);
    };
    return buildOnce(this.pathOf(name), build, signal);
  }

  private pathOf(name: string): string {
    return join(this.folder, digestOf(name));
  }
}
