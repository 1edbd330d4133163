import { touches } from '../consequences/regions.js';
import type { Span } from '../genes/transcript.js';
import { withTerms, type SourceReader } from './reader.js';

const BED12_COLUMNS = 12;

function blocksOf(cells: string[]): Span[] {
  const start = Number(cells[1]);
  if (cells.length < BED12_COLUMNS) return [{ start, end: Number(cells[2]) }];
  const [sizes, offsets] = [cells[10]!, cells[11]!].map((list) =>
    list.split(',').filter(Boolean).map(Number),
  );
  return offsets!.map((offset, index) => ({ start: start + offset, end: start + offset + sizes![index]! }));
}

/** UniProt ends its lines with the residues and the name, as in `E1642-V1736; BRCT 1`; others use BED's name. */
function nameOf(cells: string[]): string | undefined {
  return cells.length > BED12_COLUMNS
    ? cells
        .at(-1)!
        .replace(/^[A-Z]?\d+(-[A-Z]?\d+)?; */, '')
        .split(';')[0]
    : cells[3];
}

/** Protein domains placed on the genome, as a BED. One counts where the variant changes an exon of it. */
export const DOMAINS: SourceReader = {
  isExhaustive: false,
  open({ format }) {
    if (format !== 'bed') return undefined;
    return ({ row, reach, effects: [main] }, { cells }) => {
      const otherStrand = main?.placed.transcript.strand === 1 ? '-' : '+';
      if (!main?.placed.cds || main.columns.exon === null || cells[5] === otherStrand) return;
      if (blocksOf(cells).some(({ start, end }) => touches(reach!, start, end)))
        row.domain = withTerms(row.domain, [nameOf(cells)]);
    };
  },
};
