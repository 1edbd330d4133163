// CIViC names a variant on the transcript of its papers, which may not be today's: MYD88 L265P is L252P on MANE. So a
// variant is also found by its allele, and by the ids that stand for the allele in any build.
import type { Source } from '../../core/analysis/reference.js';
import { variantKey, type Allele } from '../../core/variants/variant.js';
import { effectsByGene } from '../annotation/large-events.js';
import { isSuppressor } from '../classification/suppressors.js';
import type { Effect } from '../consequences/effect.js';
import { buildOfContigs } from '../formats/build.js';
import { withoutVersion } from '../genes/transcript.js';
import type { Genome } from '../genome.js';
import { matchesGenome, normalise } from '../normalise.js';
import { changeOf, isInFrameIndel, MISSENSE } from './change-shape.js';
import { membershipOf } from './civic-classes.js';
import { loadTable } from './gene-sources.js';
import { editedProtein } from './protein-edits.js';
import { withTerms, type Annotated } from './reader.js';
import { isFusion } from './tables/civic-names.js';
import { printEvidence, readCivic, type CivicPlace, type CivicVariant } from './tables/civic.js';
import { factsFinder } from './tables/gene-facts.js';

const CODON_BASES = 3;

/** Evidence for any change of a residue is filed under, say, V600. */
function proteinNames(effect: Effect): string[] {
  const change = changeOf(effect.columns.protein);
  if (!change) return [];
  return effect.term === 'missense_variant' && MISSENSE.test(change)
    ? [change, change.slice(0, -1)]
    : [change];
}

/** Another version of a transcript may number its bases otherwise, which shows as other residues. */
function hasSameCdna({ descriptions, changes }: CivicVariant, effect: Effect): boolean {
  const { cdna } = effect.columns;
  const { id, twinId } = effect.placed.transcript;
  if (!cdna || ![id, twinId].some((each) => each && descriptions.includes(`${withoutVersion(each)}:${cdna}`)))
    return false;
  const [theirs, ours] = [changes[0], changeOf(effect.columns.protein)].map((name) =>
    MISSENSE.exec(name ?? '')
      ?.slice(1)
      .join(),
  );
  return !theirs || !ours || theirs === ours;
}

function makesSameProtein({ changes }: CivicVariant, effect: Effect): boolean {
  if (!effect.mrnaEdit || !isInFrameIndel(effect)) return false;
  const { protein } = effect.placed.translation;
  const ours = editedProtein(protein, changeOf(effect.columns.protein));
  return ours !== undefined && changes.some((change) => editedProtein(protein, change) === ours);
}

/** CIViC leaves one allele of an indel empty, and gives an insertion by the two bases beside it. */
function alleleAt({ chrom: name, start, ref, alt }: CivicPlace, genome: Genome): Allele | undefined {
  const contig = genome.contig(name);
  if (!contig || start < 2 || start > contig.length) return undefined;
  const chrom = contig.name;
  const pos = ref && !alt ? start - 1 : start;
  const anchor = ref && alt ? '' : genome.bases(chrom, pos - 1, pos);
  const allele = { chrom, pos, ref: anchor + ref, alt: anchor + alt };
  return matchesGenome(allele, genome) ? normalise(allele, genome) : undefined;
}

/** There the rest of a codon may lie beyond an intron. */
function isAtExonEnd({ placed }: Effect, { pos }: Allele): boolean {
  return placed.transcript.exons.some(
    ({ start, end }) => Math.min(Math.abs(pos - 1 - start), Math.abs(pos - end)) < CODON_BASES - 1,
  );
}

/** An rs number stands for a place, so the bases must agree too. */
function hasSameId({ clinvarIds, rsIds, place, descriptions }: CivicVariant, { row, allele }: Annotated) {
  if (row.hgvs_g !== null && descriptions.includes(row.hgvs_g)) return true;
  const hasSameBases = place?.ref === allele.ref && place.alt === allele.alt;
  if (row.clinvar_id !== null && clinvarIds.includes(row.clinvar_id)) return true;
  return hasSameBases && (row.dbsnp?.split('&').some((id) => rsIds.includes(id)) ?? false);
}

/** Gives the function that fills CIViC's columns. It reads those of ClinVar, gnomAD, dbSNP and the hotspots, so it comes after them. */
export async function openCivic(
  sources: Pick<Source, 'kind' | 'path'>[],
  genome: Genome,
  home?: string,
): Promise<(target: Annotated) => void> {
  const entries = await loadTable(sources, 'civic', readCivic, home);
  if (!entries) return () => {};
  const variantsOf = factsFinder(entries);
  const build = buildOfContigs(genome.contigs);
  const alleles = new Map<CivicPlace, Allele | undefined>();
  function placed({ place }: CivicVariant): Allele | undefined {
    if (!place || (build !== null && place.build !== build)) return undefined;
    if (!alleles.has(place)) alleles.set(place, alleleAt(place, genome));
    return alleles.get(place);
  }

  function matches(variant: CivicVariant, target: Annotated, main: Effect, names: string[]): boolean {
    const allele = placed(variant);
    if (allele && variantKey(allele) === variantKey(target.allele)) return true;
    if (hasSameId(variant, target)) return true;
    // A missense change of the same name in another codon is numbered on another transcript.
    const isElsewhere =
      allele !== undefined &&
      build !== null &&
      MISSENSE.test(variant.changes[0] ?? '') &&
      Math.abs(allele.pos - target.allele.pos) >= CODON_BASES &&
      !isAtExonEnd(main, allele);
    if (isElsewhere) return false;
    const { gene } = main.placed.transcript;
    return (
      variant.changes.some((name) => names.includes(name)) ||
      makesSameProtein(variant, main) ||
      target.effects.some((effect) => effect.placed.transcript.gene === gene && hasSameCdna(variant, effect))
    );
  }

  function foundIn(target: Annotated, effect: Effect): { variant: CivicVariant; isSure: boolean }[] {
    const { gene } = effect.placed.transcript;
    const variants = variantsOf(gene) ?? [];
    const names = proteinNames(effect);
    const named = variants.filter((variant) => !variant.category && matches(variant, target, effect, names));
    const candidate = {
      target,
      effect,
      isSuppressor: isSuppressor(gene.symbol, variants),
      isNamed: named.some(({ evidence }) =>
        evidence.some(
          ({ isSupported, significance, needs }) =>
            isSupported && !/unaltered/i.test(significance) && needs.flat().every(isFusion),
        ),
      ),
    };
    return [
      // One that is named with its genotype needs a person, since a tumour's calls have none.
      ...named.map((variant) => ({ variant, isSure: !/homozyg/i.test(variant.name) })),
      ...variants.flatMap((variant) => {
        const membership = variant.category && membershipOf(candidate, variant.category);
        return membership ? { variant, isSure: membership === 'member' } : [];
      }),
    ];
  }

  return (target) => {
    const [main] = target.effects;
    if (!main) return;
    const effects = main.taken ? effectsByGene(target) : [main];
    const found = effects.flatMap((effect) =>
      variantsOf(effect.placed.transcript.gene) ? foundIn(target, effect) : [],
    );
    if (found.length === 0) return;
    const evidence = found
      .flatMap(({ variant, isSure }) => (isSure ? variant.evidence : []))
      .filter(({ isSupported, needs }) => isSupported && needs.length === 0)
      .map(printEvidence)
      .sort();
    const { row } = target;
    row.civic_variants = withTerms(
      null,
      found.map(({ variant, isSure }) => variant.fullName + (isSure ? '' : '?')),
    );
    row.civic = withTerms(null, evidence);
    row.civic_level = evidence[0]?.charAt(0) ?? null;
  };
}
