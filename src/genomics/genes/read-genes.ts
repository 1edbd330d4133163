import { InputError } from '../../core/errors.js';
import { canonicalContig } from '../../core/variants/variant.js';
import type { FileSource } from '../decoding/lines.js';
import { attribute, attributeValues, readFeatures, type Feature } from '../formats/gff/features.js';
import {
  describeFeature,
  detached,
  statedDifference,
  versioned,
  type Description,
} from './describe-feature.js';
import {
  codingExons,
  totalLength,
  TRANSCRIPT_RANKS,
  type Difference,
  type Gene,
  type Span,
  type Transcript,
} from './transcript.js';

/** The lines that belong to one transcript. They may come in any order, and before the transcript's own. */
interface Parts {
  strand: 1 | -1;
  exons: Span[];
  utrs: Span[];
  cds: (Span & { phase: number })[];
  stopCodons: Span[];
  proteinId?: string;
  proteinDifference?: Difference | null;
  hasSelenocysteine?: boolean;
}

interface ContigFeatures {
  genes: Map<string, Description>;
  transcripts: Map<string, Description>;
  parts: Map<string, Parts>;
  /** Transcripts whose alignment to the genome has a gap. */
  gapped: Set<string>;
}

const PART = /^(exon|CDS|stop_codon|Selenocysteine|UTR|[35]UTR|(five|three)_prime_utr)$/i;
const GENE = /gene$/;
const TRANSCRIPT = /RNA$|transcript$|gene_segment$/;
/** Ensembl's GFF3 does not mark selenocysteine, so the 25 human selenoproteins are known by name. */
const SELENOPROTEIN = /^(SELENO[A-Z]|GPX[12346]|DIO[123]|TXNRD[123]|MSRB1|SEPHS2)$/;

function addPart(feature: Feature, { parts, transcripts }: ContigFeatures): void {
  const { type, start, end, strand, phase, isGtf } = feature;
  const parents = attributeValues(feature, isGtf ? 'transcript_id' : 'Parent');
  for (const parent of parents.length > 0 ? parents : attributeValues(feature, isGtf ? 'gene_id' : 'ID')) {
    let own = parts.get(parent);
    if (!own) {
      parts.set(detached(parent), (own = { strand, exons: [], utrs: [], cds: [], stopCodons: [] }));
      // A GTF need not have transcript lines: its exons repeat what they would say.
      if (isGtf && !transcripts.has(parent)) transcripts.set(detached(parent), describeFeature(feature));
    }
    if (type === 'exon') own.exons.push({ start, end });
    else if (type === 'stop_codon') own.stopCodons.push({ start, end });
    else if (type === 'Selenocysteine') own.hasSelenocysteine = true;
    else if (type !== 'CDS') own.utrs.push({ start, end });
    else if (own.cds.push({ start, end, phase }) === 1) {
      const version = attribute(feature, isGtf ? 'protein_version' : 'version');
      const proteinId = versioned(attribute(feature, 'protein_id'), version);
      own.proteinId = proteinId && detached(proteinId);
      own.proteinDifference = statedDifference(feature);
      own.hasSelenocysteine ||= feature.attributes.includes('aa:Sec');
    }
  }
}

function addFeature(feature: Feature, contig: ContigFeatures): void {
  const { type, isGtf } = feature;
  if (PART.test(type)) return addPart(feature, contig);
  if (type === 'cDNA_match' && attribute(feature, 'Gap'))
    contig.gapped.add(detached(attribute(feature, 'Target')?.split(' ')[0] ?? ''));
  const isGene = GENE.test(type);
  if (!isGene && !TRANSCRIPT.test(type)) return;
  const id = attribute(feature, !isGtf ? 'ID' : isGene ? 'gene_id' : 'transcript_id');
  if (id) (isGene ? contig.genes : contig.transcripts).set(detached(id), describeFeature(feature));
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

function extent(spans: Span[]): Span {
  return spans.reduce(
    (all, { start, end }) => ({ start: Math.min(all.start, start), end: Math.max(all.end, end) }),
    { start: Infinity, end: 0 },
  );
}

function differenceOf(stated: Difference | null, parts: Parts, exons: Span[]): Difference | null {
  if (parts.cds.length === 0) return stated;
  // Pieces that skip or repeat a base of an exon mark a ribosomal frameshift, or an error in the genome.
  const isSpliced = totalLength(parts.cds) === totalLength(codingExons({ exons, cds: extent(parts.cds) }));
  if (!isSpliced || parts.proteinDifference === 'indel') return 'indel';
  return stated === 'indel' ? 'utr_indel' : (stated ?? parts.proteinDifference ?? null);
}

function buildTranscript(key: string, parts: Parts, contig: ContigFeatures, gene: Gene): Transcript {
  const own = contig.transcripts.get(key);
  // GTF leaves the stop codon out of the CDS.
  const coding = [...parts.cds, ...parts.stopCodons];
  const exons = merged([...parts.exons, ...(parts.exons.length > 0 ? [] : parts.utrs), ...coding]);
  const id = own?.transcriptId ?? own?.name ?? key.replace(/^(rna-|gene-|transcript:)/, '');
  const isCoding = parts.cds.length > 0;
  const first = parts.cds.toSorted((a, b) => (a.start - b.start) * parts.strand)[0];
  const biotype = own?.biotype ?? 'transcript';
  // A gap that no note places may lie in the CDS.
  const isGapped = contig.gapped.has(id) && own?.difference !== 'indel';
  return {
    chrom: gene.chrom,
    ...extent(exons),
    id,
    twinId: own?.twinId ?? null,
    proteinId: parts.proteinId ?? null,
    gene,
    strand: parts.strand,
    exons,
    cds: isCoding ? extent(coding) : null,
    phase: first?.phase ?? 0,
    biotype: isCoding && /^(mRNA|transcript|exon|CDS)$/.test(biotype) ? 'protein_coding' : biotype,
    rank: own?.rank ?? 'other',
    difference: isGapped ? 'indel' : differenceOf(own?.difference ?? null, parts, exons),
    hasSelenocysteine: Boolean(
      parts.hasSelenocysteine || own?.hasSelenocysteine || SELENOPROTEIN.test(gene.symbol),
    ),
  };
}

function byRank(a: Transcript, b: Transcript): number {
  return (
    TRANSCRIPT_RANKS.indexOf(a.rank) - TRANSCRIPT_RANKS.indexOf(b.rank) ||
    totalLength(codingExons(b)) - totalLength(codingExons(a)) ||
    totalLength(b.exons) - totalLength(a.exons) ||
    (a.id < b.id ? -1 : 1)
  );
}

function buildGenes(chrom: string, contig: ContigFeatures): Gene[] {
  const genes = new Map<string, Gene>();
  for (const [key, parts] of contig.parts) {
    const own = contig.transcripts.get(key);
    // A mature miRNA is the child of its precursor; a bacterial-style CDS is the child of the gene itself.
    const geneKey = contig.transcripts.get(own?.parent ?? '')?.parent ?? own?.parent ?? own?.symbol ?? key;
    const stated = contig.genes.get(geneKey);
    let gene = genes.get(geneKey);
    if (!gene) {
      gene = {
        chrom,
        start: 0,
        end: 0,
        symbol: stated?.symbol ?? stated?.name ?? own?.symbol ?? geneKey.replace(/^gene[-:]/, ''),
        hgncId: stated?.hgncId ?? own?.hgncId ?? null,
        ncbiId: stated?.ncbiId ?? own?.ncbiId ?? null,
        ensemblId: stated?.ensemblId ?? own?.ensemblId ?? null,
        previousSymbols: [],
        synonyms: stated?.synonyms ?? [],
        transcripts: [],
      };
      genes.set(geneKey, gene);
    }
    gene.transcripts.push(buildTranscript(key, parts, contig, gene));
  }
  return [...genes.values()].map((gene) => Object.assign(gene, extent(gene.transcripts.sort(byRank))));
}

/** The genes of a GFF3 or GTF file from MANE, RefSeq, Ensembl, GENCODE or UCSC. */
export async function readGenes(source: FileSource): Promise<Gene[]> {
  const contigs = new Map<string, ContigFeatures>();
  await readFeatures(source, (feature) => {
    let contig = contigs.get(feature.chrom);
    if (!contig) {
      contig = { genes: new Map(), transcripts: new Map(), parts: new Map(), gapped: new Set() };
      contigs.set(detached(feature.chrom), contig);
    }
    addFeature(feature, contig);
  });
  const genes = [...contigs].flatMap(([name, contig]) => buildGenes(canonicalContig(name), contig));
  if (genes.length === 0) throw new InputError('annotation:genes.empty', { file: source.name });
  return genes;
}
