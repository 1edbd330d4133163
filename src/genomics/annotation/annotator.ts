import {
  EVENT_SOURCES,
  extraColumns,
  INDEXED_KINDS,
  isEventKind,
  isIndexedKind,
  isOfSmallVariantsOnly,
  SOURCE_KINDS,
  type Reference,
  type SourceKind,
} from '../../core/analysis/reference.js';
import type { GeneDisease } from '../../core/contract/gene-diseases.js';
import { kindOfAllele } from '../../core/findings/registry.js';
import { REPEAT } from '../../core/findings/repeat.js';
import { STRUCTURAL } from '../../core/findings/structural.js';
import type { Message } from '../../core/i18n/translate.js';
import { COLUMN_KEYS, COLUMNS, type Column } from '../../core/variants/columns.js';
import {
  canonicalContig,
  type Annotation,
  type AnnotationWarning,
  type Call,
  type CalledAllele,
} from '../../core/variants/variant.js';
import type { Effect } from '../consequences/effect.js';
import { Predictor } from '../consequences/predictor.js';
import { worseImpact } from '../consequences/terms.js';
import { HG19_MITOCHONDRION_LENGTH } from '../formats/vcf/mitochondrion.js';
import { checkModel } from '../genes/check-model.js';
import { loadGenes, type GeneModel } from '../genes/gene-model.js';
import { openGenome, type Genome } from '../genome.js';
import { joinedAlleles, partsOf } from '../haplotype.js';
import { matchesGenome, normalise } from '../normalise.js';
import { openCivic } from '../sources/civic-match.js';
import { ExpertPanels } from '../sources/expert-panels.js';
import { openGeneSources, type GeneSources } from '../sources/gene-sources.js';
import { areDiscordant } from '../sources/gnomad.js';
import { openCancerHotspots } from '../sources/hotspot-match.js';
import { IndexedSource } from '../sources/indexed-source.js';
import { warn, withTerms, type Annotated } from '../sources/reader.js';
import { LargeEvents } from './large-events.js';
import { borrowRecords, hasClass, type RelatedAllele } from './related-records.js';
import { Repeats } from './repeats.js';

export type { Annotated };

export interface AnnotatorOptions {
  /** Where parsed sources are kept between runs. */
  home?: string;
  /** Transcripts to put first, in place of MANE Select. */
  transcripts?: readonly string[];
}

const columnOf = (key: (typeof COLUMN_KEYS)[number]): Column => COLUMNS[key];

/** The kinds that `not_loaded` can name for a small variant: those that one of its columns comes from. */
const COLUMN_SOURCES = SOURCE_KINDS.filter((kind) =>
  COLUMN_KEYS.some((key) => columnOf(key).source === kind && !(key in STRUCTURAL.columns)),
);
/** The same for a large event. */
const SOURCES_OF_EVENTS: SourceKind[] = [
  ...COLUMN_SOURCES.filter((kind) => !isOfSmallVariantsOnly(kind)).map((kind) => EVENT_SOURCES[kind] ?? kind),
  'dosage',
];

const SOURCES_BY_KIND: Record<string, SourceKind[] | undefined> = {
  [STRUCTURAL.name]: SOURCES_OF_EVENTS,
  // No catalogue of alleles has a repeat's lengths, loaded or not.
  [REPEAT.name]: COLUMN_SOURCES.filter((kind) => !isIndexedKind(kind)),
};

// The call's columns have their places too, and JSON gives the object a fixed shape: V8 copies such a one
// many times faster than one that was built key by key. From 128 keys on, only a copy of it has that shape.
const EMPTY_ROW = {
  ...(JSON.parse(
    JSON.stringify({
      ...Object.fromEntries(
        COLUMN_KEYS.filter((key) => /call|annotation/.test(columnOf(key).origin)).map((key) => [key, null]),
      ),
      evidence: null,
      transcripts: null,
      extra: null,
    }),
  ) as Annotation),
};

function fillEffects(row: Annotation, effects: Effect[]): void {
  const main = effects[0]!;
  const { columns } = main;
  row.gene = columns.gene;
  row.transcript = columns.transcript;
  row.exon = columns.exon;
  row.intron = columns.intron;
  row.cdna = columns.cdna;
  row.protein = columns.protein;
  row.func = columns.func;
  row.impact = columns.impact;
  row.local = columns.local;
  row.warnings = columns.warnings;
  if (main.placed.transcript.rank === 'mane_plus_clinical') warn(row, 'mane_plus_clinical');
  row.hgnc_id = main.placed.transcript.gene.hgncId;
  row.worst_impact = effects.reduce(
    (worst, effect) => worseImpact(worst, effect.columns.impact),
    columns.impact,
  );
  // One gene's promoter may lie beside or inside another. A change that damages the other is not the first one's.
  const countsNearby = row.worst_impact === 'MODIFIER' || row.worst_impact === 'LOW';
  row.genes =
    effects.length === 1
      ? columns.gene
      : withTerms(
          columns.gene,
          effects.map((effect) => (effect.isInside || countsNearby ? effect.columns.gene : null)),
        );
}

/** Fills every annotation column for alleles on one reference. */
export class Annotator {
  /** Doubts about the reference itself, for whoever runs it. */
  readonly warnings: Message[] = [];
  expertPanels = new ExpertPanels();
  private readonly predictor: Predictor;
  private readonly contigs = new Map<string, string | null>();
  private readonly notLoaded = new Map<string, string | null>();
  private readonly emptyExtra: Annotation['extra'];
  private readonly sources: IndexedSource[] = [];
  /** Of `sources`, those that say which alleles cause disease. */
  private catalogues: IndexedSource[] = [];
  private geneSources: GeneSources | undefined;
  private fillHotspots: (target: Annotated) => void = () => {};
  private fillCivic: (target: Annotated) => void = () => {};

  private constructor(
    readonly reference: Reference,
    readonly genome: Genome,
    readonly genes: GeneModel,
    readonly largeEvents: LargeEvents,
    private readonly repeats: Repeats,
    { transcripts }: AnnotatorOptions,
  ) {
    this.predictor = new Predictor(genome, genes, { assembly: reference.assembly, transcripts });
    const extra = extraColumns(reference).map(({ name }) => [name, null] as const);
    this.emptyExtra = extra.length > 0 ? Object.fromEntries(extra) : null;
  }

  /** The modes of a gene's diseases, as the column `inheritance` has them. */
  inheritanceOf(name: string): string | null {
    const [gene] = this.genes.genesNamed(name);
    return (gene && this.geneSources?.columnsOf(gene).inheritance) ?? null;
  }

  /** Contested ones too, the best established first. Undefined where no source of diseases is loaded. */
  diseasesOf(symbol: string): GeneDisease[] | undefined {
    const [gene] = this.genes.genesNamed(symbol);
    const ids = { symbol, hgncId: null, ncbiId: null, ensemblId: null, previousSymbols: [] };
    return this.geneSources?.diseasesOf(gene ?? ids);
  }

  static async open(reference: Reference, options: AnnotatorOptions = {}): Promise<Annotator> {
    const { home } = options;
    const genes = await loadGenes(reference, { home });
    const annotator = new Annotator(
      reference,
      await openGenome(reference.fasta.path, { home }),
      genes,
      await LargeEvents.open(reference, genes, home),
      await Repeats.open(reference, home),
      options,
    );
    try {
      annotator.warnings.push(...checkModel(genes, annotator.genome));
      annotator.geneSources = await openGeneSources(reference.sources, home);
      const landscape = { assembly: reference.assembly, genome: annotator.genome, genes };
      annotator.expertPanels = await ExpertPanels.open(reference, landscape, home);
      annotator.fillHotspots = await openCancerHotspots(reference.sources, home);
      annotator.fillCivic = await openCivic(reference.sources, annotator.genome, home);
      for (const kind of INDEXED_KINDS)
        for (const source of reference.sources)
          if (source.kind === kind) annotator.sources.push(await IndexedSource.open(kind, source));
      annotator.catalogues = annotator.sources.filter(
        ({ kinds }) => kinds.includes('clinvar') || kinds.includes('hgmd'),
      );
      return annotator;
    } catch (error) {
      await annotator.close();
      throw error;
    }
  }

  /**
   * One result for each allele, in order. Alleles need be neither normalised nor sorted, though sorted ones are quicker.
   * `isOtherMitochondrion` names the mitochondria that the alleles' file numbers otherwise than the genome does.
   */
  async annotate(
    alleles: CalledAllele[],
    isOtherMitochondrion?: (chrom: string) => boolean,
  ): Promise<Annotated[]> {
    const targets = alleles.map((allele) => this.predict(allele, isOtherMitochondrion));
    const placed = targets.filter(({ reach }) => reach);
    if (this.sources.length > 0) await this.readSources(placed, this.sources);
    for (const target of placed)
      if (target.row.kind === STRUCTURAL.name) await this.largeEvents.annotate(target);
    for (const target of placed) this.expertPanels.fill(target);
    placed.forEach(this.fillHotspots);
    // Before a part's ClinVar id is taken for the whole, since the part's evidence is not the whole's.
    placed.forEach(this.fillCivic);
    if (this.catalogues.length === 0) return targets;
    const parts: RelatedAllele[] = [];
    for (const target of placed)
      if (!hasClass(target.row.clinvar_CLNSIG))
        for (const allele of partsOf(target.allele, this.genome)) parts.push({ target, allele });
    await this.readRelated(parts, 'known_by_part');
    return targets;
  }

  /** Finds the known alleles that a sample's neighbouring calls make together. They come in the genome's order. */
  async annotateJoined(carried: { call: Call; annotated: Annotated }[]): Promise<void> {
    if (this.catalogues.length === 0) return;
    const calls = carried.map(({ call: { hz, phase }, annotated: target }) => {
      const { chrom, pos, ref, alt } = target.allele;
      return { chrom, pos, ref, alt, hz, phase, target };
    });
    const joined = joinedAlleles(calls, this.genome).map(({ call, allele }) => ({
      target: call.target,
      allele,
    }));
    await this.readRelated(joined, 'known_with_neighbour');
  }

  private async readRelated(related: RelatedAllele[], warning: AnnotationWarning): Promise<void> {
    const found = related.map(({ target, allele }): Annotated => {
      const reach = this.predictor.reachOf(allele);
      return { allele, contig: target.contig, reach, effects: [], row: { ...EMPTY_ROW }, counts: null };
    });
    await this.readSources(found, this.catalogues);
    related.forEach(({ target }, at) => borrowRecords(target.row, found[at]!.row, warning));
  }

  private predict(given: CalledAllele, isOtherMitochondrion?: (chrom: string) => boolean): Annotated {
    const row: Annotation = { ...EMPTY_ROW };
    row.kind = kindOfAllele(given).name;
    row.transcripts = [];
    row.extra = this.emptyExtra && { ...this.emptyExtra };
    let contig = this.contigs.get(given.chrom);
    if (contig === undefined)
      this.contigs.set(
        given.chrom,
        (contig = this.genome.contig(given.chrom) ? canonicalContig(given.chrom) : null),
      );
    // Genes and sources are numbered along the rCRS, so on hg19's own they would be another base's.
    if (
      contig === 'MT' &&
      (this.genome.contig('MT')?.length === HG19_MITOCHONDRION_LENGTH || isOtherMitochondrion?.(given.chrom))
    )
      return this.unplaced(given, row, 'other_mitochondrion');
    if (contig === null || !matchesGenome(given, this.genome))
      return this.unplaced(given, row, contig === null ? 'unknown_contig' : 'ref_mismatch');

    const allele = normalise(given, this.genome);
    const { effects, hgvsG, reach } = this.predictor.predict(allele);
    const target: Annotated = { allele, contig, reach, effects, row, counts: null };
    const locus = row.kind === REPEAT.name ? this.repeats.locusOf(contig, allele) : undefined;
    // The gene by which the disease is known comes first.
    if (locus)
      effects.sort((a, b) => Number(b.columns.gene === locus.gene) - Number(a.columns.gene === locus.gene));
    row.hgvs_g = hgvsG;
    row.not_loaded = this.notLoadedFor(target);
    if (effects.length > 0) {
      fillEffects(row, effects);
      row.transcripts = effects.map(({ columns }) => columns);
      this.geneSources?.fill(target);
    } else if (this.genes.contigs.has(contig)) {
      row.func = 'intergenic_variant';
      row.local = 'intergenic';
      row.impact = row.worst_impact = 'MODIFIER';
    }
    if (row.kind === REPEAT.name) this.repeats.annotate(target, locus);
    return target;
  }

  /** Nothing is known of an allele that does not fit the genome, so no filter may drop it as absent or harmless. */
  private unplaced(allele: CalledAllele, row: Annotation, warning: AnnotationWarning): Annotated {
    warn(row, warning);
    row.not_loaded = this.lackingKinds(COLUMN_SOURCES, new Set(), []).join('&');
    return { allele, contig: allele.chrom, reach: null, effects: [], row, counts: null };
  }

  private notLoadedFor(target: Annotated): string | null {
    const hasGenes = this.genes.contigs.has(target.contig);
    let pattern = (hasGenes ? '1' : '0') + target.row.kind;
    for (const source of this.sources) pattern += source.covers(target) ? '1' : '0';
    let text = this.notLoaded.get(pattern);
    if (text === undefined) {
      const covering = this.sources.filter((source) => source.covers(target));
      const wanted = SOURCES_BY_KIND[target.row.kind ?? ''] ?? COLUMN_SOURCES;
      text = this.lackingKinds(wanted, this.loadedKinds(hasGenes, covering), covering).join('&') || null;
      this.notLoaded.set(pattern, text);
    }
    return text;
  }

  private loadedKinds(hasGenes: boolean, covering: IndexedSource[]): Set<SourceKind> {
    const whole = this.reference.sources
      .flatMap(({ kind }) => (kind === 'chain' ? [] : kind))
      .filter((kind) => isEventKind(kind) || (hasGenes && !isIndexedKind(kind)));
    const loaded = new Set([...whole, ...covering.flatMap(({ kinds }) => kinds)]);
    // A domain is looked up by place, but counts only in a transcript.
    if (!hasGenes) loaded.delete('domains');
    return loaded;
  }

  private lackingKinds(
    wanted: SourceKind[],
    loaded: Set<SourceKind>,
    covering: IndexedSource[],
  ): SourceKind[] {
    const lacking = wanted.filter((kind) => !loaded.has(kind));
    // All of a site's own files share one name, so it stands if any of their columns is unknown here.
    const covered = new Set(covering.flatMap(({ columns }) => columns));
    return Object.keys(this.emptyExtra ?? {}).every((name) => covered.has(name))
      ? lacking
      : [...lacking, 'custom'];
  }

  private async readSources(targets: Annotated[], sources: IndexedSource[]): Promise<void> {
    const byContig = new Map<string, Annotated[]>();
    for (const target of targets) {
      if (!byContig.has(target.contig)) byContig.set(target.contig, []);
      byContig.get(target.contig)!.push(target);
    }
    for (const group of byContig.values()) {
      group.sort((a, b) => a.allele.pos - b.allele.pos);
      // All are read at once, but fill in their order, since some columns have several sources.
      const found = await Promise.all(sources.map((source) => source.find(group, this.genome)));
      sources.forEach(({ fill }, at) =>
        found[at]!.forEach((match) => fill(match.target, match, this.genome)),
      );
    }
    for (const { counts, row } of targets)
      if (
        counts?.gnomad_genomes &&
        counts.gnomad_exomes &&
        areDiscordant(counts.gnomad_genomes, counts.gnomad_exomes)
      )
        warn(row, 'gnomad_discordant');
  }

  async close(): Promise<void> {
    this.genome.close();
    await Promise.all([...this.sources, this.largeEvents].map((source) => source.close()));
  }
}
