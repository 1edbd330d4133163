import type { IndexedKind, Source, SourceKind } from '../../core/analysis/reference.js';
import { errorText, InputError, VaryaError } from '../../core/errors.js';
import { isSequenceAllele } from '../../core/findings/small-variant.js';
import { canonicalContig, type Allele } from '../../core/variants/variant.js';
import { readLines } from '../decoding/lines.js';
import { IndexedFile } from '../formats/tabix/indexed-file.js';
import { splitAt } from '../formats/vcf/record.js';
import type { Span } from '../genes/transcript.js';
import type { Genome } from '../genome.js';
import { IntervalIndex, mergeIntervals, type Interval } from '../intervals.js';
import { matchesGenome, normalise } from '../normalise.js';
import { DBSNP, HGMD } from './catalogues.js';
import { CLINVAR } from './clinvar.js';
import { CUSTOM, fieldReader } from './custom.js';
import { DOMAINS } from './domains.js';
import { GNOMAD_EXOMES, GNOMAD_GENOMES } from './gnomad.js';
import { readLayout, type SourceLayout } from './layout.js';
import { type Annotated, type Fill, type SourceReader, type Hit } from './reader.js';
import { ALPHAMISSENSE, CADD, DBNSFP, REVEL, SPLICEAI } from './scores.js';

const READERS: Record<IndexedKind, SourceReader> = {
  clinvar: CLINVAR,
  gnomad_genomes: GNOMAD_GENOMES,
  gnomad_exomes: GNOMAD_EXOMES,
  dbsnp: DBSNP,
  dbnsfp: DBNSFP,
  revel: REVEL,
  cadd: CADD,
  alphamissense: ALPHAMISSENSE,
  spliceai: SPLICEAI,
  domains: DOMAINS,
  hgmd: HGMD,
  custom: CUSTOM,
};

/** An index cannot point closer than its window of 16 kb, so alleles within one are read for together. */
const WINDOW_BASES = 1 << 14;
/** Reads are joined while they stay this small, which bounds memory however dense the source is. */
const JOINED_READ_BYTES = 1 << 20;

/** A source that was cut to regions may lack a deletion that reaches one from further away than this. */
export const UNREAD_REACH_BASES = 50;

/** The filling of a file's columns, or the reason why the file is not of its kind. */
export function fillOf(
  kind: IndexedKind,
  layout: SourceLayout,
  source: Pick<Source, 'path' | 'columns'>,
): Fill {
  const fill = READERS[kind].open(layout, source);
  if (fill) return fill;
  const missing = source.columns?.find((column) => !fieldReader(layout, column));
  if (missing) throw new InputError('annotation:source.noField', { file: source.path, field: missing.field });
  throw new InputError('annotation:source.wrongKind', { file: source.path, kind });
}

/** A BED that Varya wrote, on canonical contigs. */
export async function readRegions(path: string): Promise<Interval[]> {
  const regions: Interval[] = [];
  for await (const { lines } of readLines({ path, name: path }))
    for (const [chrom = '', start, end] of lines.map((line) => line.split('\t')))
      regions.push({ chrom: canonicalContig(chrom), start: Number(start), end: Number(end) });
  return mergeIntervals(regions);
}

const areAlike = (a: Allele, b: Allele) => a.pos === b.pos && a.ref === b.ref && a.alt === b.alt;

/** A line of a source that speaks of a target. */
export interface Match extends Hit {
  target: Annotated;
}

/** One indexed file of a source. */
export class IndexedSource {
  private constructor(
    private readonly path: string,
    private readonly file: IndexedFile,
    private readonly layout: SourceLayout,
    readonly fill: Fill,
    private readonly regions: IntervalIndex | null,
    private readonly isExhaustive: boolean,
    /** The kinds that count as loaded wherever this file `covers`. */
    readonly kinds: SourceKind[],
    /** The names of the site's own columns that it fills. */
    readonly columns: string[],
  ) {}

  static async open(kind: IndexedKind, source: Source): Promise<IndexedSource> {
    const { path, index = `${path}.tbi`, regions } = source;
    const { isExhaustive, standsFor } = READERS[kind];
    const layout = await readLayout({ path, name: path }, kind);
    const fill = fillOf(kind, layout, source);
    const installed = regions ? new IntervalIndex(await readRegions(regions)) : null;
    const kinds = [kind, ...(standsFor?.(layout) ?? [])];
    return new IndexedSource(
      path,
      await IndexedFile.open(path, index),
      layout,
      fill,
      installed,
      isExhaustive,
      kinds,
      source.columns?.map(({ name }) => name) ?? [],
    );
  }

  /** Whether finding nothing would mean that the allele is absent. */
  covers({ contig, allele }: Annotated): boolean {
    if (this.layout.format !== 'bed' && !isSequenceAllele(allele)) return false;
    if (this.isExhaustive && !this.file.hasContig(contig)) return false;
    const start = allele.pos - 1;
    return (
      this.regions?.overlaps(contig, start, start + Math.min(allele.ref.length, UNREAD_REACH_BASES)) ?? true
    );
  }

  /** `targets` lie on one contig, fit the genome and are sorted by position. */
  async find(targets: Annotated[], genome: Genome): Promise<Match[]> {
    const contig = targets[0]!.contig;
    const matches: Match[] = [];
    try {
      if (this.file.hasContig(contig)) await this.readFor(contig, targets, genome, matches);
      return matches;
    } catch (cause) {
      if (cause instanceof VaryaError) throw cause;
      throw new VaryaError(
        'annotation:source.unreadable',
        { file: this.path, reason: errorText(cause) },
        { cause },
      );
    }
  }

  private async readFor(
    contig: string,
    targets: Annotated[],
    genome: Genome,
    matches: Match[],
  ): Promise<void> {
    // A base more on each side takes in a record that is anchored beside the change.
    const places = targets.map((target) => ({
      chrom: contig,
      start: target.reach!.start - 1,
      end: target.reach!.end + 1,
      target,
    }));
    const start = places.reduce((least, place) => Math.min(least, place.start), Infinity);
    const span = {
      start: Math.max(0, start),
      end: places.reduce((most, place) => Math.max(most, place.end), 0),
    };
    const middle = targets.length >> 1;
    if (middle > 0 && span.end - span.start > WINDOW_BASES) {
      const bytes = await this.file.bytesFor(contig, span);
      if (bytes === 0) return;
      if (bytes > Math.min(JOINED_READ_BYTES, targets.length * WINDOW_BASES)) {
        await this.readFor(contig, targets.slice(0, middle), genome, matches);
        return this.readFor(contig, targets.slice(middle), genome, matches);
      }
    }
    const index = new IntervalIndex(places);
    await this.file.readAll(contig, mergeIntervals(places), (line, place) => {
      const near = index.overlapping(contig, place.start, place.end).map(({ target }) => target);
      this.match(line, place, near, genome, matches);
    });
  }

  private match(line: string, place: Span, near: Annotated[], genome: Genome, matches: Match[]): void {
    const cells = splitAt(line.trimEnd(), '\t');
    const { format, ref, alt } = this.layout;
    // A table may have a place for each build, and is indexed by the genome's.
    const { start } = this.file.columns;
    if (format === 'bed') {
      for (const target of near)
        if (target.reach!.start < place.end && target.reach!.end > place.start)
          matches.push({ target, cells, altIndex: 0 });
      return;
    }
    const { chrom } = near[0]!.allele;
    const pos = Number(cells[start - 1]);
    const alts = cells[alt - 1];
    if (alts === undefined) return;
    splitAt(alts, ',').forEach((bases, altIndex) => {
      const stated = { chrom, pos, ref: cells[ref - 1] ?? '', alt: bases };
      const allele = normalise(stated, genome);
      for (const target of near)
        if (areAlike(target.allele, allele) && matchesGenome(stated, genome))
          matches.push({ target, cells, altIndex });
    });
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
