import { open, type FileHandle } from 'node:fs/promises';
import type { CSI, TabixIndexedFile, TBI } from '@gmod/tabix';
import { InputError } from '../../../core/errors.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { BGZF_END } from '../../decoding/bytes.js';
import type { Span } from '../../genes/transcript.js';
import { LineScanner, type PlaceColumns, type TakeLine } from './scan-lines.js';
import { unpackRun, type Run } from './unpack-run.js';

type Options = ConstructorParameters<typeof TabixIndexedFile>[0];
type Filehandle = NonNullable<Options['filehandle']>;

/** Reads `length` bytes of a compressed file, or fewer at its end. */
export type ReadRange = (position: number, length: number) => Promise<Uint8Array>;

const VCF_REF_COLUMN = 4;
const LARGEST_BLOCK_BYTES = 1 << 16;

const indexOption = (index: string) => (index.endsWith('.csi') ? { csiPath: index } : { tbiPath: index });

async function openIndex(path: string): Promise<TBI | CSI> {
  const [{ TBI, CSI }, { LocalFile }] = await Promise.all([
    import('@gmod/tabix'),
    import('generic-filehandle2'),
  ]);
  return new (path.endsWith('.csi') ? CSI : TBI)({ filehandle: new LocalFile(path) });
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** A bgzipped file read through its tabix or CSI index, on contigs in any spelling. */
export class IndexedFile {
  /** Only one is kept: a run of gnomAD's unpacks to tens of megabytes. */
  private lastRun: { key: string; text: Buffer } | undefined;

  private constructor(
    private readonly tabix: TabixIndexedFile,
    private readonly readRange: ReadRange,
    private readonly index: TBI | CSI,
    readonly columns: PlaceColumns,
    /** Canonical name to the file's own. */
    private readonly contigs: Map<string, string>,
    readonly close: () => Promise<void>,
  ) {}

  static async over(read: ReadRange, index: string, close = async () => {}): Promise<IndexedFile> {
    const { TabixIndexedFile } = await import('@gmod/tabix');
    const filehandle = { read: (length: number, position: number) => read(position, length) } as Filehandle;
    const tabix = new TabixIndexedFile({ filehandle, ...indexOption(index) });
    const parsed = await openIndex(index);
    const metadata = await parsed.getMetadata().catch((cause: unknown) => {
      throw new InputError('annotation:source.badIndex', { file: index }, { cause });
    });
    const { ref: chrom, start, end } = metadata.columnNumbers;
    const isVcf = metadata.format === 'VCF';
    const columns = {
      chrom,
      start,
      end: isVcf ? VCF_REF_COLUMN : end === start ? 0 : end,
      isVcf,
      isOneBased: metadata.coordinateType === '1-based-closed',
    };
    const contigs = new Map(metadata.refIdToName.map((name) => [canonicalContig(name), name]));
    return new IndexedFile(tabix, read, parsed, columns, contigs, close);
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

  /** The lines that overlap a span, with their own 0-based, half-open places. A VCF's line covers its REF. */
  read(canonical: string, span: Span, take: TakeLine): Promise<void> {
    return this.readAll(canonical, [span], take);
  }

  /** The same for several spans, in order and apart. All that lies between them is unpacked too. */
  async readAll(canonical: string, spans: readonly Span[], take: TakeLine): Promise<void> {
    const name = this.contigs.get(canonical);
    const start = Math.max(0, spans[0]?.start ?? 0);
    const end = spans.at(-1)?.end ?? 0;
    if (name === undefined || start >= end) return;
    const scanner = new LineScanner(this.columns, name, spans, take);
    for (const run of await this.index.blocksForRange(name, start, end)) {
      scanner.scan(await this.textOf(run));
      if (scanner.isDone) return;
    }
  }

  private async textOf(run: Run & { fetchedSize(): number }): Promise<Buffer> {
    const { minv, maxv } = run;
    const key = [minv.blockPosition, minv.dataPosition, maxv.blockPosition, maxv.dataPosition].join();
    if (this.lastRun?.key === key) return this.lastRun.text;
    const text = await unpackRun(await this.readRange(minv.blockPosition, run.fetchedSize()), run);
    this.lastRun = { key, text };
    return text;
  }

  header(): Promise<string> {
    return this.tabix.getHeader();
  }

  /** How many compressed bytes hold a span. */
  async bytesFor(canonical: string, { start, end }: Span): Promise<number> {
    const name = this.contigs.get(canonical);
    const runs = name === undefined ? [] : await this.index.blocksForRange(name, start, end);
    return runs.reduce((bytes, run) => bytes + run.fetchedSize(), 0);
  }
}

/**
 * Whether an index belongs to a whole file: its last run must end on a block at the file's end. One left from
 * last week's release would otherwise make variants look absent. Times of change prove nothing after a copy.
 */
export async function indexFits(path: string, index: string): Promise<boolean> {
  const parsed = await openIndex(index);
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
