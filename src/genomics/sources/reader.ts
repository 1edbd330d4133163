import type { Source, SourceKind } from '../../core/analysis/reference.js';
import type { Annotation, AnnotationWarning, CalledAllele } from '../../core/variants/variant.js';
import type { Effect } from '../consequences/effect.js';
import { decodeValue, infoValue, numberOrNull, splitAt } from '../formats/vcf/record.js';
import type { Span } from '../genes/transcript.js';
import type { Genome } from '../genome.js';
import type { SourceLayout } from './layout.js';

export interface AlleleCounts {
  ac: number;
  an: number;
  /** From a record with no figures by ancestry and no homozygotes. */
  isBrief?: boolean;
}

/** A normalised allele while its annotation is being filled in. */
export interface Annotated {
  allele: CalledAllele;
  /** The canonical contig. */
  contig: string;
  /** Every place where the allele could be written; null if it does not fit the genome. */
  reach: Span | null;
  effects: Effect[];
  row: Annotation;
  /** In gnomAD's genomes and exomes, to compare them. */
  counts: Partial<Record<SourceKind, AlleleCounts>> | null;
}

/** A source's line that matched, and which of its ALT alleles did. */
export interface Hit {
  cells: string[];
  altIndex: number;
}

export type Fill = (target: Annotated, hit: Hit, genome: Genome) => void;

/** How one kind of source fills columns. */
export interface SourceReader {
  /** A source of every variant or score, often a file per chromosome: on a contig that it lacks, it is not loaded. */
  isExhaustive: boolean;
  /** Other kinds whose columns it fills completely. */
  standsFor?(layout: SourceLayout): SourceKind[];
  /** Undefined if the file is not of this kind. */
  open(layout: SourceLayout, source: Pick<Source, 'columns'>): Fill | undefined;
}

/** Whether a VCF declares, or its first records use, one of these INFO keys. */
export function hasInfo({ format, header, sample }: SourceLayout, ...keys: string[]): boolean {
  const isDeclared = (key: string) => header.some((line) => line.startsWith(`##INFO=<ID=${key},`));
  const isUsed = (key: string) =>
    sample.some((line) => infoValue({ info: line.split('\t')[7] ?? '' }, key) !== undefined);
  return format === 'vcf' && keys.some((key) => isDeclared(key) || isUsed(key));
}

export function info({ cells }: Hit, key: string): string | null {
  const value = infoValue({ info: cells[7] ?? '' }, key);
  return value && value !== '.' ? decodeValue(value) : null;
}

/** The matched allele's value of a field that has one for each ALT. */
export function alleleNumber(hit: Hit, key: string): number | null {
  const values = info(hit, key);
  return values === null ? null : numberOrNull(splitAt(values, ',')[hit.altIndex]);
}

/** Adds terms to a `terms` column, each once. */
export function withTerms(known: string | null, added: (string | null | undefined)[]): string | null {
  if (known === null && added.length <= 1) return added[0]?.replaceAll('&', 'and') || null;
  const terms = new Set(known?.split('&'));
  for (const term of added) if (term) terms.add(term.replaceAll('&', 'and'));
  return [...terms].join('&') || null;
}

export function higher(a: number | null, b: number | null): number | null {
  return a === null || (b !== null && b > a) ? b : a;
}

export function warn(row: Annotation, warning: AnnotationWarning): void {
  row.warnings = withTerms(row.warnings, [warning]);
}

export const rsIds = (text: string | null | undefined): string[] => text?.match(/rs\d+/g) ?? [];
