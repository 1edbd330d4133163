import type { EventKind } from '../../core/analysis/reference.js';
import type { FileSource } from '../../genomics/decoding/lines.js';
import type { Build } from '../../genomics/formats/build.js';
import { TabixWriter, type PlacedLine } from '../../genomics/formats/tabix/tabix-writer.js';
import { groupByContig } from '../../genomics/intervals.js';
import { printKnownEvent, readKnownEvents } from '../../genomics/sources/events/known-events.js';

/** Writes what annotation needs of a publisher's large events as a sorted BED, with its index. */
export async function writeIndexedEvents(
  source: FileSource,
  { kind, build, signal }: { kind: EventKind; build: Build | null; signal?: AbortSignal },
  path: string,
): Promise<void> {
  const lines: PlacedLine[] = [];
  await readKnownEvents(source, kind, build, (event) => {
    signal?.throwIfAborted();
    const { chrom, start, end } = event;
    lines.push({ chrom, start, end, text: printKnownEvent(event) });
  });
  const header = '#chrom\tstart\tend\ttype\tfacts\n';
  const writer = await TabixWriter.create(path, { format: 'bed', chrom: 1, start: 2, end: 3 }, header);
  try {
    for (const sorted of groupByContig(lines).values()) await writer.write(sorted);
    await writer.finish();
  } finally {
    await writer.close();
  }
}
