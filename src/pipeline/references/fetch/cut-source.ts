import { rename } from 'node:fs/promises';
import { promisify } from 'node:util';
import { constants, gunzip } from 'node:zlib';
import { VaryaError } from '../../../core/errors.js';
import { IndexedFile } from '../../../genomics/formats/tabix/indexed-file.js';
import { TabixWriter, VCF_LAYOUT, type PlacedLine } from '../../../genomics/formats/tabix/tabix-writer.js';
import { groupByContig, IntervalIndex, type Interval } from '../../../genomics/intervals.js';
import { download, probe, readRange, type Network, type RemoteFile } from './remote.js';

/** The finest that a tabix index can point. */
const WINDOW_BASES = 1 << 14;

/** One read for each of the index's windows that the merged `regions` touch, as narrow as they allow. */
export function windowsOf(regions: Interval[]): Interval[] {
  const windows: Interval[] = [];
  for (const { chrom, start, end } of regions) {
    for (let from = start; from < end;) {
      const windowStart = from - (from % WINDOW_BASES);
      const to = Math.min(end, windowStart + WINDOW_BASES);
      const last = windows.at(-1);
      if (last?.chrom === chrom && last.start >= windowStart) last.end = to;
      else windows.push({ chrom, start: from, end: to });
      from = to;
    }
  }
  return windows;
}

export const windowCount = (bases: number): number => Math.ceil(bases / WINDOW_BASES);

function slimLine(line: string, infoFields: RegExp): string {
  const cells = line.split('\t', 8);
  const kept = cells[7]!.split(';').filter((field) => infoFields.test(field.slice(0, field.indexOf('='))));
  return [...cells.slice(0, 7), kept.join(';') || '.'].join('\t');
}

function slimHeader(header: string, infoFields: RegExp): string {
  return header.replace(/^##INFO=<ID=([^,]+),.*\n/gm, (line, id: string) =>
    infoFields.test(id) ? line : '',
  );
}

/** The tabix library unpacks blocks without checking their CRCs, the only sums that a part of a file has. */
async function readBlocks(
  file: RemoteFile,
  position: number,
  length: number,
  network: Network,
): Promise<Buffer> {
  const bytes = await readRange(file, position, length, network);
  // A range usually ends inside a block that is not needed.
  await promisify(gunzip)(bytes, { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 20 }).catch(
    (cause: unknown) => {
      throw new VaryaError('references:fetch.damaged', { url: file.url }, { cause });
    },
  );
  return bytes;
}

/**
 * Writes the records of a remote VCF that overlap `regions` (merged, on canonical contigs) to `path`, with an
 * index, by range requests.
 */
export async function cutSource(
  file: RemoteFile,
  { regions, infoFields, path }: { regions: Interval[]; infoFields: RegExp; path: string },
  network: Network,
): Promise<void> {
  const remoteIndex = `${path}.remote.tbi`;
  await download(await probe({ url: `${file.url}.tbi` }, network), remoteIndex, network);
  const remote = await IndexedFile.over(
    (position, length) => readBlocks(file, position, length, network),
    remoteIndex,
  );
  const wanted = new IntervalIndex(regions);
  const draft = `${path}.partial`;
  const writer = await TabixWriter.create(draft, VCF_LAYOUT, slimHeader(await remote.header(), infoFields));
  try {
    for (const [contig, own] of groupByContig(regions)) {
      let readUpTo = 0;
      for (const window of windowsOf(own)) {
        const lines: PlacedLine[] = [];
        await remote.read(contig, window, (line, { start, end }) => {
          // A deletion that began in the last window came with it.
          if (start >= readUpTo && wanted.overlaps(contig, start, end))
            lines.push({
              chrom: line.slice(0, line.indexOf('\t')),
              start,
              end,
              text: slimLine(line, infoFields),
            });
        });
        await writer.write(lines);
        readUpTo = window.end;
      }
    }
    await writer.finish();
  } finally {
    await writer.close();
  }
  await rename(`${draft}.tbi`, `${path}.tbi`);
  await rename(draft, path);
}
