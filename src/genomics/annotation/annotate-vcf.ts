import type { Call, CalledAllele } from '../../core/variants/variant.js';
import { symbolicEnd } from '../formats/vcf/calls.js';
import { isVariantAllele, type VcfRecord } from '../formats/vcf/record.js';
import { JOINED_GAP_BASES } from '../haplotype.js';
import { eventValues } from '../consequences/extent.js';
import { mapAhead } from '../map-ahead.js';
import type { Annotated, Annotator } from './annotator.js';
import type { ReferenceCheck } from './reference-check.js';
import { codonReach, combineCodons, type CarriedAllele } from './shared-codons.js';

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

/** Even calls at every base of a contig must not be held without end. */
const MAX_WAITING_RECORDS = 100_000;

/** Their sources are read and unpacked on other threads, while this one goes on with an earlier batch. */
const BATCHES_AHEAD = 2;

const isCarried = (allele: AnnotatedAllele): allele is AnnotatedAllele & CarriedAllele =>
  allele.call !== undefined && allele.annotated.reach !== null;

/** The last position at which a later record can still change what this one's calls mean. */
function reachOf({ record, alleles }: AnnotatedRecord): number {
  let reach = 0;
  for (const allele of alleles)
    if (isCarried(allele))
      reach = Math.max(reach, record.pos + record.ref.length + JOINED_GAP_BASES, codonReach(allele));
  return reach;
}

async function judgeTogether(records: AnnotatedRecord[], annotator: Annotator): Promise<AnnotatedRecord[]> {
  const carried: CarriedAllele[] = [];
  for (const { alleles } of records)
    for (const allele of alleles) if (isCarried(allele)) carried.push(allele);
  combineCodons(carried);
  await annotator.annotateJoined(carried);
  return records;
}

/** A record's only ALT may be a `<CNV>` whose call names its direction. */
const callOf = (calls: Call[], { alts }: VcfRecord, altIndex: number): Call | undefined =>
  calls.find(({ alt }) => alts.length === 1 || alt === alts[altIndex]);

const isAnnotated = (record: VcfRecord, alt: string) => isVariantAllele(alt) && alt !== record.ref;

function allelesOf(records: VcfRecord[], sample: SampleCalls | undefined): CalledAllele[] {
  const alleles: CalledAllele[] = [];
  for (const record of records) {
    const { chrom, pos, ref, alts } = record;
    alts.forEach((alt, altIndex) => {
      if (!isAnnotated(record, alt)) return;
      const allele = { chrom, pos, ref, alt, end: symbolicEnd(record, altIndex) };
      const call = allele.end !== null && sample && callOf(sample.callsOf(record), record, altIndex);
      alleles.push(call ? { ...allele, ...eventValues(call) } : allele);
    });
  }
  return alleles;
}

/** `results` are those of `allelesOf`. */
function withResults(
  records: VcfRecord[],
  results: Annotated[],
  sample: SampleCalls | undefined,
): AnnotatedRecord[] {
  let next = 0;
  return records.map((record) => {
    const own: AnnotatedAllele[] = [];
    record.alts.forEach((alt, altIndex) => {
      if (isAnnotated(record, alt)) own.push({ altIndex, call: undefined, annotated: results[next++]! });
    });
    if (sample && (!sample.isForPhaseOnly || own.some(({ annotated }) => annotated.effects[0]?.mrnaEdit))) {
      const calls = sample.callsOf(record);
      for (const allele of own) allele.call = callOf(calls, record, allele.altIndex);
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
  const waiting: AnnotatedRecord[] = [];
  const open = { chrom: '', reach: 0 };
  const annotate = async (records: VcfRecord[]) => ({
    records,
    results: await annotator.annotate(allelesOf(records, sample), check.isOtherMitochondrion),
  });
  for await (const { records, results } of mapAhead(batches, BATCHES_AHEAD, annotate)) {
    check.add(results);
    const annotated = withResults(records, results, sample);
    if (!sample) {
      if (annotated.length > 0) yield annotated;
      continue;
    }
    // The records before one that none of them reaches are safe from all that are still to come.
    let settled = 0;
    for (const each of annotated) {
      const { chrom, pos } = each.record;
      if (chrom !== open.chrom || pos > open.reach || waiting.length - settled >= MAX_WAITING_RECORDS) {
        settled = waiting.length;
        open.chrom = chrom;
        open.reach = 0;
      }
      open.reach = Math.max(open.reach, reachOf(each));
      waiting.push(each);
    }
    if (settled > 0) yield await judgeTogether(waiting.splice(0, settled), annotator);
  }
  if (waiting.length > 0) yield await judgeTogether(waiting, annotator);
}
