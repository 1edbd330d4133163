// The lifting of one analysis's files, from its start to its record.
import type { LiftRecord } from '../../core/analysis/lift.js';
import { parseGenotype } from '../../genomics/formats/vcf/genotype.js';
import { originIn } from '../../genomics/formats/vcf/lift-fields.js';
import { infoValue, sampleFields, type VcfRecord } from '../../genomics/formats/vcf/record.js';
import { loadGenes } from '../../genomics/genes/gene-model.js';
import type { Genome } from '../../genomics/genome.js';
import type { Interval } from '../../genomics/intervals.js';
import { alleleOfKey } from '../../genomics/lift/allele.js';
import { chainOf, lifterOf } from '../../genomics/lift/lifter.js';
import type { CallLifting } from '../import/place-calls.js';
import type { AnalysisJob, JobContext } from '../job.js';
import { LiftLedger } from './ledger.js';
import { liftPanel } from './panel.js';
import { Unseen } from './unseen.js';

export class Lifting {
  private readonly unseen: Unseen;

  private constructor(
    private readonly ledger: LiftLedger,
    private readonly job: AnalysisJob,
    private readonly context: JobContext,
  ) {
    this.unseen = new Unseen(ledger);
  }

  /** Lifts the panel if need be. Undefined for a reference with no chain. */
  static async start(job: AnalysisJob, genome: Genome, context: JobContext): Promise<Lifting | undefined> {
    const lifter = await lifterOf(job.reference, genome);
    if (!lifter) return undefined;
    const ledger = new LiftLedger(lifter, await loadGenes(job.reference, context));
    await liftPanel(job, ledger, context);
    return new Lifting(ledger, job, context);
  }

  /** For a sample's VCFs, of which the first speaks for a later one that shows no build. */
  ofCalls(): CallLifting {
    const { ledger } = this;
    const lift: CallLifting = {
      lifter: ledger.lifter,
      onSide(side) {
        lift.beside ??= side;
        if (side === 'other') ledger.openCalls();
      },
      onRecord: (record, file, column) => this.addRecord(record, file, column),
      heeds: (record) => this.unseen.isNear(record) || infoValue(record, 'LIFT_SWAP') !== undefined,
      onCall: (call, file, line) => ledger.addCall(call, file, line),
    };
    return lift;
  }

  /** Takes each record of a lifted file. One whose only allele in the sample has become REF gives no call. */
  private addRecord(record: VcfRecord, file: string, column: number | null): void {
    this.unseen.add(record);
    const swapped = infoValue(record, 'LIFT_SWAP');
    if (swapped === undefined || column === null) return;
    if (parseGenotype(sampleFields(record, column)('GT') ?? '.').some((copy) => copy !== 0)) return;
    const origin = originIn(record, Number(swapped) - 1) ?? '';
    const { chrom, pos, ref, alt } = alleleOfKey(origin.slice(origin.indexOf(':') + 1))!;
    const place = { chrom, start: pos, end: pos + ref.length - 1, ref, alt };
    this.ledger.add({
      kind: 'variant',
      ...place,
      hz: 'hom',
      cause: 'now_reference',
      file,
      line: record.line,
    });
  }

  /** Undefined if no file was of the other build. */
  async finish(targets: Interval[]): Promise<LiftRecord | undefined> {
    const { ledger, job, context } = this;
    const { reference } = job;
    if (ledger.hasCalls)
      this.unseen.finish(
        targets,
        reference.assembly.startsWith('custom-') ? reference.name : reference.assembly,
      );
    const record = await ledger.finish(context.resultFolder, chainOf(reference)?.version ?? null);
    if (record?.calls)
      context.log(
        `Calls lifted from ${record.from}: ${record.calls.lifted}. Not lifted: ${record.calls.not_lifted}.`,
      );
    return record;
  }
}
