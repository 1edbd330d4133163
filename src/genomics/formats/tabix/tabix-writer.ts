import { InputError } from '../../../core/errors.js';
import { detached } from '../../genes/describe-feature.js';
import type { Interval } from '../../intervals.js';
import { BgzfWriter } from './bgzf-writer.js';

/** Which columns of a line give its place, numbered from 1 as in the index; 0 for no end column. */
export interface TabixLayout {
  format: 'vcf' | 'bed' | 'table';
  chrom: number;
  start: number;
  end: number;
}

export const VCF_LAYOUT: TabixLayout = { format: 'vcf', chrom: 1, start: 2, end: 0 };

export interface PlacedLine extends Interval {
  text: string;
}

export class UnsortedError extends InputError {}

/** Offsets are bytes of the uncompressed text. */
interface ContigIndex {
  /** For each bin, the start and end of each of its runs of lines. */
  bins: Map<number, number[]>;
  /** For each window, the first line that touches it. */
  windows: (number | undefined)[];
  lastStart: number;
}

const FORMAT_CODES = { table: 0, vcf: 2, bed: 0x10000 };
const WINDOW_BITS = 14;
export const MAX_TABIX_POSITION = 2 ** 29;

/** The smallest bin that holds an interval (SAM specification, 5.3). */
function binOf(start: number, end: number): number {
  for (let bits = WINDOW_BITS, first = 4681; first > 0; bits += 3, first = (first - 1) / 8)
    if (start >> bits === (end - 1) >> bits) return first + (start >> bits);
  return 0;
}

function int32s(...values: number[]): Buffer {
  return Buffer.from(Int32Array.from(values).buffer);
}

/**
 * Writes sorted lines as a bgzipped file with its `.tbi`. tabix itself is not among the programs that Varya
 * needs, and bcftools indexes only VCF.
 */
export class TabixWriter {
  private readonly contigs = new Map<string, ContigIndex>();
  private lastChrom = '';

  private constructor(
    private readonly path: string,
    private readonly data: BgzfWriter,
    private readonly layout: TabixLayout,
    private offset: number,
  ) {}

  /** Each line of `header` starts with `#` and ends in a line feed. */
  static async create(path: string, layout: TabixLayout, header: string): Promise<TabixWriter> {
    const data = await BgzfWriter.create(path);
    await data.write(header);
    return new TabixWriter(path, data, layout, Buffer.byteLength(header));
  }

  async write(lines: PlacedLine[]): Promise<void> {
    for (const line of lines) this.index(line);
    if (lines.length > 0) await this.data.write(`${lines.map(({ text }) => text).join('\n')}\n`);
  }

  private index({ chrom, start: givenStart, end: givenEnd, text }: PlacedLine): void {
    const start = Math.max(0, givenStart);
    const end = Math.max(start + 1, givenEnd);
    const place = () => ({ contig: chrom, position: start + 1 });
    if (end > MAX_TABIX_POSITION) throw new InputError('annotation:index.tooFar', place());
    let contig = this.contigs.get(chrom);
    if (!contig) this.contigs.set(detached(chrom), (contig = { bins: new Map(), windows: [], lastStart: 0 }));
    else if (chrom !== this.lastChrom || start < contig.lastStart)
      throw new UnsortedError('annotation:index.unsorted', place());
    this.lastChrom = chrom;
    contig.lastStart = start;

    const from = this.offset;
    const to = (this.offset += Buffer.byteLength(text) + 1);
    const bin = binOf(start, end);
    const runs = contig.bins.get(bin);
    if (!runs) contig.bins.set(bin, [from, to]);
    else if (runs.at(-1) === from) runs[runs.length - 1] = to;
    else runs.push(from, to);
    for (let window = start >> WINDOW_BITS; window <= (end - 1) >> WINDOW_BITS; window++)
      contig.windows[window] ??= from;
  }

  async finish(): Promise<void> {
    await this.data.finish();
    const offsets = (values: number[]) =>
      Buffer.from(BigUint64Array.from(values, (value) => this.data.virtualOffset(value)).buffer);
    const names = Buffer.from([...this.contigs.keys()].map((name) => `${name}\0`).join(''));
    const { format, chrom, start, end } = this.layout;
    const settings = int32s(
      this.contigs.size,
      FORMAT_CODES[format],
      chrom,
      start,
      end,
      '#'.charCodeAt(0),
      0,
      names.length,
    );
    const parts = [Buffer.from('TBI\x01'), settings, names];
    for (const { bins, windows } of this.contigs.values()) {
      parts.push(int32s(bins.size));
      for (const [bin, runs] of bins) parts.push(int32s(bin, runs.length / 2), offsets(runs));
      for (let window = windows.length - 2; window >= 0; window--) windows[window] ??= windows[window + 1];
      parts.push(int32s(windows.length), offsets(windows as number[]));
    }
    const index = await BgzfWriter.create(`${this.path}.tbi`);
    try {
      await index.write(Buffer.concat(parts));
      await index.finish();
    } finally {
      await index.close();
    }
  }

  close(): Promise<void> {
    return this.data.close();
  }
}
