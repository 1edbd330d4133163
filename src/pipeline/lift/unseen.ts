// What a file of the old build cannot speak of, though every record of it was lifted.
import { canonicalContig, type Allele } from '../../core/variants/variant.js';
import { infoValue, type VcfRecord } from '../../genomics/formats/vcf/record.js';
import { codingExons } from '../../genomics/genes/transcript.js';
import { subtractIntervals, type Interval } from '../../genomics/intervals.js';
import { targetOf } from '../../genomics/lift/chain.js';
import { oldReferenceAlleles } from '../../genomics/lift/old-reference-alleles.js';
import type { LiftLedger } from './ledger.js';

/** With no panel, a record as near as this shows that the gene was looked at. */
const NEAR_BASES = 50_000;

const areNear = (record: VcfRecord, allele: Allele) =>
  Math.abs(record.pos - allele.pos) <= NEAR_BASES && canonicalContig(record.chrom) === allele.chrom;

export class Unseen {
  private readonly alleles: (Allele & { name: string; isRecorded: boolean; hasNeighbour: boolean })[];

  constructor(private readonly ledger: LiftLedger) {
    this.alleles = oldReferenceAlleles(ledger.lifter).map((each) => ({
      ...each,
      isRecorded: false,
      hasNeighbour: false,
    }));
  }

  /** Whether `add` would learn anything from it. */
  isNear(record: VcfRecord): boolean {
    return this.alleles.some((allele) => areNear(record, allele));
  }

  /** Takes each lifted record. */
  add(record: VcfRecord): void {
    for (const allele of this.alleles) {
      if (!areNear(record, allele)) continue;
      allele.hasNeighbour = true;
      allele.isRecorded ||= record.pos === allele.pos && infoValue(record, 'LIFT_SWAP') !== undefined;
    }
  }

  /** `targets` are on the reference, which is `build`. Without any, the coding exons stand for them. */
  finish(targets: Interval[], build: string): void {
    const { ledger } = this;
    const exons = () =>
      ledger.genes.genes.flatMap(({ chrom, transcripts: [main] }) =>
        main?.cds ? codingExons(main).map(({ start, end }) => ({ chrom, start, end })) : [],
      );
    const wanted = (targets.length > 0 ? targets : exons())
      .map((each) => ({ ...each, chrom: canonicalContig(each.chrom) }))
      .filter(({ chrom }) => chrom !== 'MT');
    ledger.addNewBases(build, subtractIntervals(wanted, ledger.lifter.chain.blocks.map(targetOf)));

    for (const { chrom, pos, ref, alt, name, isRecorded, hasNeighbour } of this.alleles) {
      const isTarget = wanted.some((each) => each.chrom === chrom && each.start < pos && pos <= each.end);
      if (!isRecorded && (targets.length > 0 ? isTarget : hasNeighbour))
        ledger.add({
          kind: 'variant',
          build,
          chrom,
          start: pos,
          end: pos,
          ref,
          alt,
          name,
          cause: 'no_record',
        });
    }
  }
}
