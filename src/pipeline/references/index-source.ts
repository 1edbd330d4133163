import { appendFile, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { splitCells } from '../../genomics/decoding/cells.js';
import { readLines, type FileSource } from '../../genomics/decoding/lines.js';
import { TabixWriter, UnsortedError, type PlacedLine } from '../../genomics/formats/tabix/tabix-writer.js';
import type { SourceLayout } from '../../genomics/sources/layout.js';

/** A stretch of 4 Mb of the densest table that needs sorting, REVEL, holds under a million lines. */
const BUCKET_BASES = 1 << 22;
const SPILL_LINES = 200_000;

/** Undefined for a line that has no place on this build; NaN positions for a malformed one. */
export function placeLine(line: string, layout: SourceLayout): PlacedLine | undefined {
  const cells = splitCells(line, layout.separator);
  const position = cells[layout.start - 1];
  if (position === '.') return undefined;
  const start = (position ? Number(position) : NaN) - (layout.format === 'bed' ? 0 : 1);
  const length = layout.format === 'vcf' ? (cells.length < 8 ? NaN : cells[3]!.length) : 1;
  const end = layout.format === 'bed' ? Number(cells[2]) : start + length;
  return {
    chrom: cells[layout.chrom - 1]!,
    start,
    end,
    // A quoted cell may hold a tab.
    text: (line.includes('"') ? cells.map((cell) => cell.replaceAll('\t', ' ')) : cells).join('\t'),
  };
}

async function* placedLines(source: FileSource, layout: SourceLayout, signal?: AbortSignal) {
  for await (const { lines, firstLine } of readLines(source)) {
    signal?.throwIfAborted();
    const batch: PlacedLine[] = [];
    lines.forEach((text, index) => {
      const line = firstLine + index;
      if (line <= layout.header.length || /^(#|track\s|\s*$)/.test(text)) return;
      const placed = placeLine(text, layout);
      if (placed && !(Number.isInteger(placed.start) && placed.end >= placed.start))
        throw new InputError('references:source.badLine', { file: source.name, line });
      if (placed) batch.push(placed);
    });
    yield batch;
  }
}

/** Sorts on disk: lines are dealt into a file for each stretch of the genome, and each is sorted by itself. */
async function* sorted(batches: AsyncIterable<PlacedLine[]>, layout: SourceLayout, folder: string) {
  await mkdir(folder);
  const contigs = new Map<string, number>();
  const buckets = new Map<number, string[]>();
  let held = 0;
  const spill = async () => {
    for (const [bucket, lines] of buckets)
      if (lines.length > 0) await appendFile(join(folder, String(bucket)), `${lines.splice(0).join('\n')}\n`);
    held = 0;
  };
  for await (const batch of batches) {
    for (const { chrom, start, text } of batch) {
      if (!contigs.has(chrom)) contigs.set(chrom, contigs.size);
      const bucket = contigs.get(chrom)! * BUCKET_BASES + Math.floor(Math.max(0, start) / BUCKET_BASES);
      if (!buckets.has(bucket)) buckets.set(bucket, []);
      buckets.get(bucket)!.push(text);
    }
    if ((held += batch.length) >= SPILL_LINES) await spill();
  }
  await spill();
  const tabbed = { ...layout, separator: '\t' };
  for (const bucket of [...buckets.keys()].sort((a, b) => a - b)) {
    const lines = (await readFile(join(folder, String(bucket)), 'utf8')).split('\n').slice(0, -1);
    yield lines.map((line) => placeLine(line, tabbed)!).sort((a, b) => a.start - b.start);
  }
}

/** Writes a source in any order, separator and encoding as a bgzipped file at `copy`, with its `.tbi`. */
export async function writeIndexedCopy(
  source: FileSource,
  layout: SourceLayout,
  copy: string,
  signal?: AbortSignal,
): Promise<void> {
  const header = layout.header
    .map((line, index) => (index === layout.header.length - 1 ? layout.headings.join('\t') : line))
    .map((line) => `${line.startsWith('#') ? '' : '#'}${line}\n`);
  async function write(batches: AsyncIterable<PlacedLine[]>): Promise<void> {
    const writer = await TabixWriter.create(copy, layout, header.join(''));
    try {
      for await (const batch of batches) await writer.write(batch);
      await writer.finish();
    } finally {
      await writer.close();
    }
  }
  const scratch = `${copy}.sorting`;
  try {
    await write(placedLines(source, layout, signal));
  } catch (error) {
    if (!(error instanceof UnsortedError)) throw error;
    await write(sorted(placedLines(source, layout, signal), layout, scratch));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
