// Which stored files a database names. A table is understood by its columns: `storage_key` names a file, and
// `storage_prefix` a folder, with its `files` if it lists them. Only the tables that differ have a rule here.
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import type { SignedReport } from '../../../core/contract/reports.js';
import { attachmentKey } from '../../laboratory/attachments/content.js';
import { LargeMap } from '../../platform/database/archive/large-map.js';
import type { Row, Snapshot } from '../../platform/database/snapshot.js';
import { MARKER_SETTING } from '../../platform/home/storage-marker.js';
import { jobLogsPrefix, jobResultsPrefix } from '../../platform/jobs/log.js';
import { signedFileKey } from '../../reporting/signing/versions.js';
import { derivedPrefix } from '../../results/parquet/derived.js';
import { genomeKey, GENOMES_PREFIX } from '../../results/stored-reads/genomes.js';

/** What is known of a file that must be there. */
export interface Expected {
  size?: number;
  sha256?: string;
}

const parsed = <Value>(text: Row[string] | undefined) => JSON.parse(String(text ?? null)) as Value | null;
const textOf = (value: Row[string] | undefined) => (typeof value === 'string' ? value : undefined);

/** `a/b/c`, `a/b` and `a`. */
const withParents = (key: string) =>
  key.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));

export class Inventory {
  /** Files that stay where their owners keep them, and so are in no backup. */
  links = 0;
  private readonly required = new LargeMap<Expected>();
  private readonly checksums = new LargeMap<string>();
  /** Whatever lies under these belongs, and nothing has to. */
  private readonly kept = new LargeMap<true>();
  /** Being written or removed now. */
  private readonly busy = new Set<string>([GENOMES_PREFIX]);

  static async of(snapshot: Snapshot): Promise<Inventory> {
    const inventory = new Inventory();
    for (const table of await snapshot.tables())
      for await (const rows of snapshot.batches(table)) for (const row of rows) inventory.add(table, row);
    return inventory;
  }

  get requiredCount(): number {
    return this.required.size;
  }

  requiredKeys(): Generator<string> {
    return this.required.keys();
  }

  /** Undefined for a file that need not be there. */
  expected(key: string): Expected | undefined {
    const known = this.required.get(key);
    return known && { size: known.size, sha256: known.sha256 ?? this.checksums.get(key) };
  }

  belongs(key: string): boolean {
    return this.required.has(key) || withParents(key).some((prefix) => this.kept.has(prefix));
  }

  isOrphan(key: string): boolean {
    return !this.belongs(key) && !withParents(key).some((prefix) => this.busy.has(prefix));
  }

  add(table: string, row: Row): void {
    const key = textOf(row.storage_key);
    const prefix = textOf(row.storage_prefix);
    const facts = { size: typeof row.size === 'number' ? row.size : undefined, sha256: textOf(row.sha256) };
    const genome = textOf(row.cram_genome);
    if (genome) this.required.set(genomeKey(genome), {});
    if (table === 'pending_removals') this.busy.add(String(row.key));
    else if (table === 'files' && key) {
      if (row.status === 'uploading') this.busy.add(key);
      else if (row.status !== 'uploaded') return;
      else if (row.link_path || row.external) this.links += 1;
      else this.required.set(key, facts);
    } else if (table === 'attachments') {
      this.required.set(attachmentKey({ sha256: String(row.sha256) }), facts);
    } else if (table === 'signed_reports' && prefix) {
      for (const file of parsed<SignedReport['files']>(row.files) ?? [])
        this.required.set(signedFileKey(prefix, file), file);
    } else if (table === 'validations') {
      const outcome = parsed<{ discordantKey: string }>(row.outcome);
      if (outcome) this.required.set(outcome.discordantKey, {});
    } else if (table === 'settings') {
      if (row.name === MARKER_SETTING) this.required.set(String(row.value), {});
    } else if (table === 'jobs') this.addJob(row);
    else if (key) this.required.set(key, facts);
    else if (prefix) this.addFolder(prefix, parsed<string[]>(row.files));
  }

  private addFolder(prefix: string, names: string[] | null): void {
    this.kept.set(names ? derivedPrefix(prefix) : prefix, true);
    for (const name of names ?? []) this.required.set(`${prefix}/${name}`, {});
  }

  private addJob(row: Row): void {
    const job = { uuid: String(row.uuid) };
    this.kept.set(jobLogsPrefix(job), true);
    if (ACTIVE_TASK_STATUSES.some((status) => status === row.status)) this.busy.add(jobResultsPrefix(job));
    for (const [key, sha256] of Object.entries(parsed<Record<string, string>>(row.checksums) ?? {}))
      this.checksums.set(key, sha256);
  }
}

export function differs(expected: Expected | undefined, found: Expected): boolean {
  const facts = ['size', 'sha256'] as const;
  return facts.some(
    (fact) => expected?.[fact] !== undefined && found[fact] !== undefined && expected[fact] !== found[fact],
  );
}
