import { InputError } from '../../../core/errors.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { readLines, type FileSource } from '../../decoding/lines.js';
import type { Interval } from '../../intervals.js';

export type Cytoband = Interval & { name: string };

/** UCSC's `cytoBand.txt`. Its contigs that are no chromosomes have no bands' names. */
export async function readCytobands(files: FileSource[]): Promise<Cytoband[]> {
  const bands: Cytoband[] = [];
  for (const file of files) {
    const before = bands.length;
    for await (const { lines } of readLines(file)) {
      for (const line of lines) {
        const [, chrom, start, end, name] = /^(\S+)\t(\d+)\t(\d+)\t([pq][\d.]+)(\s|$)/.exec(line) ?? [];
        if (chrom && name)
          bands.push({ chrom: canonicalContig(chrom), start: Number(start), end: Number(end), name });
      }
    }
    if (bands.length === before)
      throw new InputError('annotation:source.wrongKind', { file: file.name, kind: 'cytobands' });
  }
  return bands;
}
