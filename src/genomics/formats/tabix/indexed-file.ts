import { open, type FileHandle } from 'node:fs/promises';
import type { TabixIndexedFile } from '@gmod/tabix';
import { InputError } from '../../../core/errors.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { BGZF_END } from '../../decoding/bytes.js';
import type { Span } from '../../genes/transcript.js';

type Options = ConstructorParameters<typeof TabixIndexedFile>[0];
type Filehandle = NonNullable<Options['filehandle']>;

/** Reads `length` bytes of a compressed file, or fewer at its end. */
export type ReadRange = (position: number, length: number) => Promise<Uint8Array>;

/** The library counts its cache in entries of this size, though one of gnomAD's unpacks to tens of megabytes. */
const CACHE_ENTRY_BYTES = 1 << 16;
const LARGEST_BLOCK_BYTES = 1 << 16;

const indexOption = (index: string) => (index.endsWith('.csi') ? { csiPath: index } : { tbiPath: index });

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** A bgzipped file read through its tabix or CSI index, on contigs in any spelling. */
export class IndexedFile {
  private constructor(
    private readonly tabix: TabixIndexedFile,
    /** Canonical name to the file's own. */
    private readonly contigs: Map<string, string>,
    readonly close: () => Promise<void>,
  ) {}

  static async over(read: ReadRange, index: string, close = async () => {}): Promise<IndexedFile> {
    const { TabixIndexedFile } = await import('@gmod/tabix');
    const filehandle = { read: (length: number, position: number) => read(position, length) } as Filehandle;
    const tabix = new TabixIndexedFile({
      filehandle,
      ...indexOption(index),
      chunkCacheSize: CACHE_ENTRY_BYTES,
    });
    const names = await tabix.getReferenceSequenceNames().catch((cause: unknown) => {
      throw new InputError('annotation:source.badIndex', { file: index }, { cause });
    });
    return new IndexedFile(tabix, new Map(names.map((name) => [canonicalContig(name), name])), close);
  }

  static async open(path: string, index: string): Promise<IndexedFile> {
    const file = await open(path);
    try {
      return await IndexedFile.over(
        (position, length) => readAt(file, position, length),
        index,
        () => file.close(),
      );
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  hasContig(canonical: string): boolean {
    return this.contigs.has(canonical);
  }

  /** The lines that overlap a span, with their own 0-based, half-open places. */
  async read(
    canonical: string,
    { start, end }: Span,
    take: (line: string, place: Span) => void,
  ): Promise<void> {
    const name = this.contigs.get(canonical);
    if (name === undefined) return;
    await this.tabix.getLines(name, Math.max(0, start), end, (line, _, lineStart, lineEnd) =>
      take(line, { start: lineStart, end: lineEnd }),
    );
  }

  header(): Promise<string> {
    return this.tabix.getHeader();
  }

  /** How many compressed bytes hold these spans. */
  async bytesFor(canonical: string, spans: Span[]): Promise<number> {
    const refName = this.contigs.get(canonical);
    return refName === undefined
      ? 0
      : this.tabix.bytesForRegions(spans.map(({ start, end }) => ({ refName, start, end })));
  }
}

/**
 * Whether an index belongs to a whole file: its last run must end on a block at the file's end. One left from
 * last week's release would otherwise make variants look absent. Times of change prove nothing after a copy.
 */
export async function indexFits(path: string, index: string): Promise<boolean> {
  const [{ TBI, CSI }, { LocalFile }] = await Promise.all([
    import('@gmod/tabix'),
    import('generic-filehandle2'),
  ]);
  const parsed = new (index.endsWith('.csi') ? CSI : TBI)({ filehandle: new LocalFile(index) });
  const file = await open(path);
  try {
    const { refIdToName, maxRefLength } = await parsed.getMetadata();
    const runs = await parsed.blocksForRange(refIdToName.at(-1) ?? '', 0, maxRefLength);
    const ends = runs.map(({ maxv }) => maxv);
    const { blockPosition, dataPosition } = ends.sort((a, b) => a.compareTo(b)).at(-1)!;
    const { size } = await file.stat();
    const dataEnd = size - BGZF_END.length;
    if (!(await readAt(file, dataEnd, BGZF_END.length)).equals(BGZF_END)) return false;
    if (dataPosition === 0) return blockPosition === dataEnd || blockPosition === size;
    // A block starts with its own size and ends with that of its text.
    const block = await readAt(file, blockPosition, LARGEST_BLOCK_BYTES);
    const blockBytes = block.readUInt16LE(16) + 1;
    return blockPosition + blockBytes === dataEnd && block.readUInt32LE(blockBytes - 4) === dataPosition;
  } catch {
    return false;
  } finally {
    await file.close();
  }
}
