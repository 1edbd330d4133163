// Callers of copy number and of structural variants often leave GT empty, and answer in CN or by the record alone.
import type { Zygosity } from '../../../core/variants/columns.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { hasGenotypeField, parseGenotype, type Copies } from './genotype.js';
import { isVariantAllele, numberOrNull, sampleFields, type SampleFields, type VcfRecord } from './record.js';

type Direction = 'DEL' | 'DUP';

/** A sample's call of a symbolic allele or a breakend. */
export interface LargeEvent {
  /** `<CNV>` becomes `<DEL>` or `<DUP>` where the copy number tells which. */
  alt: string;
  /** By the copy number. */
  hz: Zygosity | null;
  flag: 'normal_in_one_sex' | 'no_genotype' | null;
}

export const isLargeAllele = (alt: string): boolean => /^[<.]|[[\].]/.test(alt) && isVariantAllele(alt);

export function directionOf(alt: string): Direction | undefined {
  if (/^<(DEL|CN[01]>)/.test(alt)) return 'DEL';
  return /^<(DUP|CN([3-9]|\d\d+)>)/.test(alt) ? 'DUP' : undefined;
}

export function copyNumberOf(field: SampleFields): number | null {
  const copies = numberOrNull(field('CN') ?? field('TCN'));
  return copies !== null && copies >= 0 ? copies : null;
}

/** Some callers also write a copy number beside an inversion or a breakend, where it is no part of the call. */
export function statedCopies(alt: string, field: SampleFields): number | null {
  return alt === '<CNV>' || directionOf(alt) ? copyNumberOf(field) : null;
}

/** One copy of X is a loss in a woman and two are a gain in a man, so neither can be taken for normal. */
function copyChange(contig: string, copies: number): { direction?: Direction; dependsOnSex: boolean } {
  if (contig === 'X')
    return { direction: copies < 2 ? 'DEL' : 'DUP', dependsOnSex: copies === 1 || copies === 2 };
  const usual = contig === 'Y' ? 1 : 2;
  return { direction: copies === usual ? undefined : copies < usual ? 'DEL' : 'DUP', dependsOnSex: false };
}

function zygosityOf(contig: string, copies: number): Zygosity | null {
  if (contig === 'Y') return copies === 0 ? 'hemi' : null;
  if (contig === 'X') return null;
  return copies === 0 ? 'hom' : copies === 1 || copies === 3 ? 'het' : null;
}

function isAnyoneCalled(record: VcfRecord): boolean {
  return record.samples.some((_, column) => {
    const field = sampleFields(record, column);
    return copyNumberOf(field) !== null || parseGenotype(field('GT') ?? '.').some((copy) => copy !== null);
  });
}

/** The ALT that a change of copy number is a call of: its own number, else its direction, else `<CNV>`. */
function altFor({ alts }: VcfRecord, copies: number, direction: Direction): string | undefined {
  return (
    alts.find((alt) => alt === `<CN${copies}>`) ??
    alts.find((alt) => directionOf(alt) === direction) ??
    alts.find((alt) => alt === '<CNV>')
  );
}

/** Undefined if the sample does not carry this ALT. `genotype` is undefined where the record has no GT. */
export function largeEvent(
  record: VcfRecord,
  field: SampleFields | null,
  genotype: Copies | undefined,
  altIndex: number,
): LargeEvent | undefined {
  const alt = record.alts[altIndex]!;
  const isCalled = genotype?.some((copy) => copy !== null) ?? false;
  if (isCalled && !genotype?.includes(altIndex + 1)) return undefined;
  const asWritten: LargeEvent = { alt, hz: null, flag: null };
  const stated = field && statedCopies(alt, field);
  if (stated === null) {
    if (isCalled || !hasGenotypeField(record)) return asWritten;
    // Beside others' genotypes, an empty one means that this sample could not be read.
    return isAnyoneCalled(record) ? undefined : { alt, hz: null, flag: 'no_genotype' };
  }

  const contig = canonicalContig(record.chrom);
  const copies = Math.round(stated);
  const { direction, dependsOnSex } = copyChange(contig, copies);
  const isOnlyAlt = record.alts.length === 1;
  if (!direction || altFor(record, copies, direction) !== alt) {
    // A mosaic or a tumour moves the number by less than a copy, and the caller has named the direction itself.
    const isCallersWord = isOnlyAlt && record.samples.length === 1 && alt !== '<CNV>' && stated !== 2;
    return isCalled || isCallersWord ? asWritten : undefined;
  }
  if (dependsOnSex) return isCalled ? asWritten : { alt, hz: null, flag: 'normal_in_one_sex' };
  return {
    alt: alt === '<CNV>' && isOnlyAlt ? `<${direction}>` : alt,
    hz: zygosityOf(contig, copies),
    flag: null,
  };
}
