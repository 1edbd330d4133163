// A VCF of many samples is read once. The first job parts it by column, and each job then reads only its own records.
import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { readFile, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { VERSION } from '../../core/node/package.js';
import { readLines } from '../../genomics/decoding/lines.js';
import { openPlainBytes } from '../../genomics/formats/fasta/byte-source.js';
import type { VcfHeader } from '../../genomics/formats/vcf/header.js';
import { isDecidedByGenotype, isWithoutAlt } from '../../genomics/formats/vcf/imported-calls.js';
import { normalColumn } from '../../genomics/formats/vcf/pair.js';
import type { VcfRecord } from '../../genomics/formats/vcf/record.js';
import type { PlacedVcf } from '../../genomics/lift/vcf.js';
import { buildOnce } from '../build-once.js';
import type { JobContext } from '../job.js';

/** They hold patients' genotypes, and the server removes them once no import is left to run. */
export const PARTED_VCFS = { folder: 'tmp', prefix: 'joint-vcf-' };

/** A family's file costs no more to read again than to part. */
const FEWEST_SAMPLES = 8;
/** A cell keeps the text that it was cut from alive, so this bounds memory at some 100 MB. */
const CELLS_BETWEEN_WRITES = 2_000_000;
const BATCH_RECORDS = 128;

/** Beside these lies a file for each column, whose lines hold a site's first byte, its end and the sample's cell. */
const FILES = { sites: 'sites', contents: 'contents.json' };

interface Contents extends Pick<PlacedVcf, 'header' | 'side'> {
  /** The lines of each column's file. */
  counts: number[];
}

export interface Parting extends Pick<JobContext, 'home' | 'signal'> {
  /** All that the placed records depend on. */
  identity: unknown;
  /** Whether a record matters even to the samples that do not carry it. */
  isForAll?(record: VcfRecord): boolean;
}

/** A tumour's records are read with its normal's cells, and so from the file itself. */
export const isWorthParting = (header: VcfHeader, column: number): boolean =>
  header.samples.length >= FEWEST_SAMPLES && normalColumn(header, column) === undefined;

async function part(vcf: PlacedVcf, folder: string, parting: Parting): Promise<void> {
  const { header, side } = vcf;
  const columns = header.samples.map(() => ({ waiting: '', count: 0 }));
  const sites = { waiting: '', bytes: 0, cells: 0 };
  function write(): void {
    appendFileSync(join(folder, FILES.sites), sites.waiting);
    Object.assign(sites, { waiting: '', cells: 0 });
    columns.forEach((column, at) => {
      appendFileSync(join(folder, String(at)), column.waiting);
      column.waiting = '';
    });
  }
  for await (const records of vcf.records) {
    parting.signal.throwIfAborted();
    for (const record of records) {
      const isForAll = !isDecidedByGenotype(record) || parting.isForAll?.(record);
      let place: string | undefined;
      record.samples.forEach((cell, at) => {
        if (!isForAll && isWithoutAlt(cell)) return;
        if (place === undefined) {
          const site = JSON.stringify({ ...record, samples: [] });
          place = `${sites.bytes}\t${(sites.bytes += Buffer.byteLength(site))}\t`;
          sites.waiting += site;
        }
        columns[at]!.waiting += `${place}${cell}\n`;
        columns[at]!.count++;
      });
      if ((sites.cells += columns.length) >= CELLS_BETWEEN_WRITES) write();
    }
  }
  write();
  const contents: Contents = { header, side, counts: columns.map(({ count }) => count) };
  await writeFile(join(folder, FILES.contents), JSON.stringify(contents));
}

async function* recordsOf(folder: string, column: number, count: number): AsyncIterable<VcfRecord[]> {
  const path = join(folder, String(column));
  const sites = openPlainBytes(join(folder, FILES.sites));
  function recordOf(line: string): VcfRecord {
    const afterStart = line.indexOf('\t');
    const afterEnd = line.indexOf('\t', afterStart + 1);
    const site = sites.read(Number(line.slice(0, afterStart)), Number(line.slice(afterStart + 1, afterEnd)));
    const record = JSON.parse(site.toString()) as VcfRecord;
    // With a single cell, INFO's depths would be taken for the sample's own.
    record.samples = ['', ''];
    record.samples[column] = line.slice(afterEnd + 1);
    return record;
  }
  let given = 0;
  try {
    for await (const { lines } of readLines({ path, name: path })) {
      given += lines.length;
      for (let from = 0; from < lines.length; from += BATCH_RECORDS)
        yield lines.slice(from, from + BATCH_RECORDS).map(recordOf);
    }
  } finally {
    sites.close();
  }
  // A power cut can leave a file short, and its variants must not pass for absent.
  if (given !== count) throw new Error(`${path} holds ${given} records of ${count}`);
}

/** The file without the records that say nothing of one column, and without the other columns' cells. */
export async function columnOf(
  open: () => Promise<PlacedVcf>,
  column: number,
  parting: Parting,
): Promise<Omit<PlacedVcf, 'close'>> {
  const digest = createHash('sha256')
    .update(JSON.stringify([VERSION, parting.identity]))
    .digest('hex');
  const folder = await buildOnce(
    join(parting.home, PARTED_VCFS.folder, PARTED_VCFS.prefix + digest),
    async (draft) => part(await open(), draft, parting),
    parting.signal,
  );
  // Housekeeping removes what has lain there untouched for a day.
  await utimes(folder, new Date(), new Date());
  const { header, side, counts } = JSON.parse(
    await readFile(join(folder, FILES.contents), 'utf8'),
  ) as Contents;
  return { header, side, records: recordsOf(folder, column, counts[column]!) };
}
