// The columns of a structural variant: what it takes, its names, and what the sources of large events say of it.
import { isEventKind, type EventKind, type Reference } from '../../core/analysis/reference.js';
import { printGenePart } from '../../core/findings/gene-parts.js';
import type { Effect } from '../consequences/effect.js';
import { extentOf, type Extent } from '../consequences/extent.js';
import { IndexedFile } from '../formats/tabix/indexed-file.js';
import type { GeneModel } from '../genes/gene-model.js';
import { codingExons, type Gene, type Span, type Transcript } from '../genes/transcript.js';
import { nameByIscn } from '../hgvs/large-event.js';
import { IntervalIndex } from '../intervals.js';
import { parseKnownEvent, type KnownEvent } from '../sources/events/known-events.js';
import {
  fillClinvar,
  fillFrequency,
  INSERTION_MARGIN_BASES,
  sharedBases,
  type Sought,
} from '../sources/events/match.js';
import { loadTable } from '../sources/gene-sources.js';
import { withTerms, type Annotated } from '../sources/reader.js';
import { readCytobands, type Cytoband } from '../sources/tables/cytobands.js';
import { readDosage, type Dosage, type DosageRegion } from '../sources/tables/dosage.js';
import { factsFinder } from '../sources/tables/gene-facts.js';

/** For each gene that the event lies in, the effect that the gene is judged by. */
export function effectsByGene({ effects }: Pick<Annotated, 'effects'>): Effect[] {
  const byGene = new Map<Gene, Effect>();
  for (const effect of effects) {
    const { gene } = effect.placed.transcript;
    if (effect.taken && !byGene.has(gene)) byGene.set(gene, effect);
  }
  return [...byGene.values()];
}

export interface DosageMap {
  ofGene(gene: Gene): Dosage | undefined;
  regions: IntervalIndex<DosageRegion>;
}

export class LargeEvents {
  private readonly files: { kind: EventKind; file: IndexedFile }[] = [];

  private constructor(
    private readonly assembly: string,
    private readonly genes: GeneModel,
    private readonly bands: IntervalIndex<Cytoband>,
    /** Undefined where ClinGen's lists are not loaded. */
    readonly dosage: DosageMap | undefined,
  ) {}

  static async open({ assembly, sources }: Reference, genes: GeneModel, home?: string): Promise<LargeEvents> {
    const lists = await loadTable(sources, 'dosage', readDosage, home);
    const bands = await loadTable(sources, 'cytobands', readCytobands, home);
    const dosage = lists && { ofGene: factsFinder(lists.genes), regions: new IntervalIndex(lists.regions) };
    const events = new LargeEvents(assembly, genes, new IntervalIndex(bands ?? []), dosage);
    for (const { kind, path, index = `${path}.tbi` } of sources)
      if (isEventKind(kind)) events.files.push({ kind, file: await IndexedFile.open(path, index) });
    return events;
  }

  async annotate(target: Annotated): Promise<void> {
    const { allele, contig, row } = target;
    const extent = extentOf(allele);
    const { start, end } = extent.inner;
    const effects = effectsByGene(target);
    row.sv_length = extent.isPoint ? null : end - start;
    row.gene_parts = withTerms(
      null,
      effects.map(({ taken }) => taken && printGenePart(taken.part)),
    );
    // One transcript's name would hide the other genes.
    if (effects.length > 1) row.cdna = null;
    row.iscn = nameByIscn(extent, {
      assembly: this.assembly,
      contig,
      bands: this.bands.overlapping(contig, start, end).map(({ name }) => name),
      copies: allele.copy_number,
      mosaicLevel: allele.mosaic_level,
    });

    const curated = [
      ...effects.flatMap(({ placed }) => this.dosage?.ofGene(placed.transcript.gene) ?? []),
      ...(this.dosage?.regions.overlapping(contig, start, end) ?? []),
    ];
    for (const scale of ['haploinsufficiency', 'triplosensitivity'] as const)
      row[scale] = withTerms(
        null,
        curated.map((each) => (each[scale] === null ? null : `${each.name}: ${each[scale]}`)),
      );
    if (this.files.length > 0) await this.readKnown(target, extent);
  }

  private async readKnown({ contig, row }: Annotated, extent: Extent): Promise<void> {
    const sought = this.describe(contig, extent);
    const { start, end } = extent.inner;
    const around = { start: Math.max(0, start - INSERTION_MARGIN_BASES), end: end + INSERTION_MARGIN_BASES };
    for (const { kind, file } of this.files) {
      const lines: string[] = [];
      if (file.hasContig(contig)) await file.read(contig, around, (line) => void lines.push(line));
      const near = <Facts>(): KnownEvent<Facts>[] => lines.map(parseKnownEvent<Facts>);
      if (kind === 'clinvar_sv') fillClinvar(row, sought, near());
      else fillFrequency(row, kind === 'gnomad_sv' ? 'gnomad_g' : 'gnomad_e', sought, near());
    }
  }

  private describe(contig: string, extent: Extent): Sought {
    const { inner, outer } = extent;
    const mainTranscripts = ({ start, end }: Span): Transcript[] =>
      this.genes.genesAt(contig, start, end).flatMap(({ transcripts }) => transcripts[0] ?? []);
    const codingIn = (span: Span) =>
      mainTranscripts(span)
        .flatMap(codingExons)
        .filter((exon) => sharedBases(exon, span) > 0);
    return {
      extent,
      coding: codingIn(inner).map((exon) => ({
        start: outer.start <= exon.start ? exon.start : Math.max(exon.start, inner.start),
        end: outer.end >= exon.end ? exon.end : Math.min(exon.end, inner.end),
      })),
      geneCount: mainTranscripts(inner).filter(({ cds }) => cds).length,
      countCoding: (span) => codingIn(span).reduce((sum, exon) => sum + sharedBases(exon, span), 0),
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.files.map(({ file }) => file.close()));
  }
}
