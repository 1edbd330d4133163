import type { Impact } from '../../core/variants/columns.js';
import type { Allele, Annotation, Call } from '../../core/variants/variant.js';
import { codonHit, combineHits, sharesCodon, type CodonHit } from '../consequences/same-codon.js';
import { worseImpact } from '../consequences/terms.js';
import { symbolicEnd } from '../formats/vcf/calls.js';
import { isVariantAllele, type VcfRecord } from '../formats/vcf/record.js';
import type { Annotated, Annotator } from './annotator.js';
import type { ReferenceCheck } from './reference-check.js';

export interface AnnotatedAllele {
  /** Which of the record's ALTs it is, from 0. */
  altIndex: number;
  /** Undefined if the sample does not carry it, or no sample was chosen. */
  call: Call | undefined;
  annotated: Annotated;
}

/** The sample whose calls go with the alleles. */
export interface SampleCalls {
  callsOf(record: VcfRecord): Call[];
  /** Calls are then read only in coding sequence, where two of them may share a codon. */
  isForPhaseOnly?: boolean;
}

export interface AnnotatedRecord {
  record: VcfRecord;
  alleles: AnnotatedAllele[];
}

const ON_EVERY_HAPLOTYPE = new Set(['hom', 'hemi', 'homoplasmic']);

function hitOf({ call, annotated: { effects } }: AnnotatedAllele, line: number): CodonHit | undefined {
  if (!call || !effects[0]?.mrnaEdit) return undefined;
  // An unphased call is on a haplotype of its own, which only a homozygous neighbour is sure to share.
  return codonHit(
    effects[0],
    ON_EVERY_HAPLOTYPE.has(call.hz ?? '') ? null : (call.phase ?? `${line} ${call.alt}`),
  );
}

/** Names changes that share a codon as one. Returns how many records are safe from any that are still to come. */
function combineCodons(records: AnnotatedRecord[]): number {
  const hits: (CodonHit & { index: number; row: Annotation })[] = [];
  records.forEach(({ record, alleles }, index) => {
    for (const allele of alleles) {
      const hit = hitOf(allele, record.line);
      if (hit) hits.push({ ...hit, index, row: allele.annotated.row });
    }
  });
  const last = records.at(-1)?.record;
  let settled = records.length;
  hits.forEach((hit, at) => {
    // Three bases with three other alleles each.
    const nearby = hits.slice(Math.max(0, at - 8), at + 9);
    const group = [hit];
    for (const other of nearby) if (group.every((member) => sharesCodon(member, other))) group.push(other);
    if (group.length > 1) {
      const { cdna, protein, func, impact } = combineHits(group);
      Object.assign(hit.row, { combined_cdna: cdna, combined_protein: protein, combined_func: func });
      hit.row.worst_impact = worseImpact(hit.row.worst_impact as Impact, impact);
    }
    const { chrom, pos } = records[hit.index]!.record;
    if (chrom === last?.chrom && pos <= last.pos && hit.lastPos >= last.pos)
      settled = Math.min(settled, hit.index);
  });
  return settled;
}

async function annotateBatch(
  records: VcfRecord[],
  sample: SampleCalls | undefined,
  annotator: Annotator,
  check: ReferenceCheck,
): Promise<AnnotatedRecord[]> {
  const isAnnotated = (record: VcfRecord, alt: string) => isVariantAllele(alt) && alt !== record.ref;
  const alleles: Allele[] = [];
  for (const record of records) {
    const { chrom, pos, ref, alts } = record;
    alts.forEach((alt, altIndex) => {
      if (isAnnotated(record, alt))
        alleles.push({ chrom, pos, ref, alt, end: symbolicEnd(record, altIndex) });
    });
  }
  const results = await annotator.annotate(alleles);
  check.add(results);
  let next = 0;
  return records.map((record) => {
    const own: AnnotatedAllele[] = [];
    record.alts.forEach((alt, altIndex) => {
      if (isAnnotated(record, alt)) own.push({ altIndex, call: undefined, annotated: results[next++]! });
    });
    if (sample && (!sample.isForPhaseOnly || own.some(({ annotated }) => annotated.effects[0]?.mrnaEdit))) {
      const calls = sample.callsOf(record);
      for (const allele of own) allele.call = calls.find(({ alt }) => alt === record.alts[allele.altIndex]);
    }
    return { record, alleles: own };
  });
}

/** Annotates every ALT of every record, in the file's order. */
export async function* annotateRecords(
  batches: AsyncIterable<VcfRecord[]>,
  sample: SampleCalls | undefined,
  annotator: Annotator,
  check: ReferenceCheck,
): AsyncIterable<AnnotatedRecord[]> {
  let waiting: AnnotatedRecord[] = [];
  for await (const records of batches) {
    const ready = waiting.concat(await annotateBatch(records, sample, annotator, check));
    waiting = sample ? ready.splice(combineCodons(ready)) : [];
    if (ready.length > 0) yield ready;
  }
  if (waiting.length > 0) yield waiting;
}
