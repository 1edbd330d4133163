// The places of a gene where a change would bear on a therapy: residues, exons, or all of its coding sequence.
import type { GeneModel } from '../genes/gene-model.js';
import { PlacedTranscript } from '../genes/placed-transcript.js';
import { codingExons, mainTranscript, type Gene, type Span } from '../genes/transcript.js';
import type { Genome } from '../genome.js';
import { ACCEPTOR_REACH, DONOR_REACH, exonsOn } from '../sources/civic-classes.js';
import { residuesOf } from '../sources/protein-edits.js';
import type { CivicEvidence, CivicGenes, CivicVariant } from '../sources/tables/civic.js';
import { factsFinder } from '../sources/tables/gene-facts.js';
import { responseOf } from './therapies.js';
import { needsOnlyFusion } from './tumour-evidence.js';

/** `name` is `V600` for residues and `19` for exons. */
export interface PlaceName {
  kind: 'residue' | 'exon' | 'splicing' | 'coding';
  name: string;
}

export interface ActionablePlace extends PlaceName {
  gene: Gene;
  /** On the genome. None where CIViC's numbers do not fit the gene's main transcript. */
  spans: Span[];
  evidence: CivicEvidence[];
}

const SPLICE_SITE_BASES = 2;

const isActionable = (each: CivicEvidence) =>
  each.isSupported &&
  each.level <= 'B' &&
  needsOnlyFusion(each) &&
  /sensitivity|resistance/.test(responseOf(each) ?? '');

const withSpliceSites = ({ start, end }: Span): Span => ({
  start: start - SPLICE_SITE_BASES,
  end: end + SPLICE_SITE_BASES,
});

const onGenome = ({ transcript }: PlacedTranscript, { start, end }: Span): Span =>
  transcript.strand === 1 ? { start, end } : { start: -end, end: 0 - start };

/** A codon may lie on two exons. */
function residueSpans(placed: PlacedTranscript, change: string, [first, last]: [number, number]): Span[] {
  const { protein, frameStart, firstResidue } = placed.translation;
  if (protein[first - firstResidue] !== change[0]) return [];
  const from = frameStart + 3 * (first - firstResidue);
  const to = frameStart + 3 * (last + 1 - firstResidue);
  return placed.exons
    .map(({ start, end, offset }) => ({
      start: Math.max(start, start + from - offset),
      end: Math.min(end, start + to - offset),
    }))
    .filter(({ start, end }) => start < end)
    .map((span) => onGenome(placed, span));
}

function placesOf(
  { changes, category }: CivicVariant,
  placed: PlacedTranscript,
): (PlaceName & { spans: Span[] })[] {
  const { transcript } = placed;
  if (!category)
    return changes.flatMap((change) => {
      const residues = residuesOf(change);
      const name = /^[A-Z*]\d+(_[A-Z*]?\d+)?/.exec(change)?.[0];
      return residues && name ? { kind: 'residue', name, spans: residueSpans(placed, change, residues) } : [];
    });
  if ('exons' in category && category.exons) {
    const [first, last] = exonsOn(transcript.gene.symbol, category.exons);
    const exons = last <= placed.exons.length ? placed.exons.slice(first - 1, last) : [];
    const name = [...new Set(category.exons)].join('-');
    if (category.kind === 'exon' && category.change === 'skipping') {
      const ends = exons.flatMap(({ start, end }) => [
        { start: start - ACCEPTOR_REACH, end: start + 1 },
        { start: end - 3, end: end + DONOR_REACH },
      ]);
      return [{ kind: 'splicing', name, spans: ends.map((span) => onGenome(placed, span)) }];
    }
    const coding = codingExons({ exons: exons.map((exon) => onGenome(placed, exon)), cds: transcript.cds });
    return [{ kind: 'exon', name, spans: coding.map(withSpliceSites) }];
  }
  // Copy number and long duplications have limits of their own.
  const isOfAnyBase = /^(mutation|loss_of_function|truncation|frameshift)$/.test(category.kind);
  return isOfAnyBase
    ? [{ kind: 'coding', name: '', spans: codingExons(transcript).map(withSpliceSites) }]
    : [];
}

/** Those for which CIViC has evidence of level A or B on a response to a therapy, in any tumour type. */
export function actionablePlaces(civic: CivicGenes, genes: GeneModel, genome: Genome): ActionablePlace[] {
  const variantsOf = factsFinder(civic);
  return genes.genes.flatMap((gene) => {
    const variants = variantsOf(gene)?.filter(({ evidence }) => evidence.some(isActionable)) ?? [];
    if (variants.length === 0 || !genome.contig(gene.chrom) || !mainTranscript(gene).cds) return [];
    const placed = new PlacedTranscript(mainTranscript(gene), genome);
    const places = new Map<string, ActionablePlace>();
    for (const variant of variants)
      for (const place of placesOf(variant, placed)) {
        const key = `${place.kind} ${place.name}`;
        if (!places.has(key)) places.set(key, { ...place, gene, evidence: [] });
        places.get(key)!.evidence.push(...variant.evidence.filter(isActionable));
      }
    return [...places.values()];
  });
}
