import type { VcfStats } from '../../core/analysis/qc.js';
import { isSequenceAllele } from '../../core/findings/small-variant.js';
import type { Allele, Call } from '../../core/variants/variant.js';
import { rounded } from './figures.js';

const TRANSITIONS = new Set(['AG', 'GA', 'CT', 'TC']);

export const isSnv = ({ ref, alt }: Pick<Allele, 'ref' | 'alt'>): boolean =>
  ref.length === 1 && /^[ACGT]$/.test(alt);

/** A caller that applies no filter leaves the column empty. */
export const isPassing = ({ filter }: Pick<Call, 'filter'>): boolean => filter === null || filter === 'PASS';

/** The specification's VCF stats, over every call whether it passed or not. */
export class CallStats {
  private records = 0;
  private passing = 0;
  private snvs = 0;
  private transitions = 0;
  private indels = 0;
  private origins: Record<string, number> | undefined;
  private readonly callers = new Map<string, number>();

  add(call: Call): void {
    this.records++;
    if (isPassing(call)) this.passing++;
    for (const caller of call.callers?.split('&') ?? [])
      this.callers.set(caller, (this.callers.get(caller) ?? 0) + 1);
    if (call.somatic_status) {
      this.origins ??= {};
      this.origins[call.somatic_status] = (this.origins[call.somatic_status] ?? 0) + 1;
    }
    if (isSnv(call)) {
      this.snvs++;
      if (TRANSITIONS.has(call.ref + call.alt)) this.transitions++;
    } else if (call.ref.length !== call.alt.length && isSequenceAllele(call)) this.indels++;
  }

  figures(): VcfStats {
    const transversions = this.snvs - this.transitions;
    return {
      total_records: this.records,
      pass_records: this.passing,
      callers: Object.fromEntries([...this.callers].sort()),
      ...(this.origins && { origins: this.origins }),
      snp: this.snvs,
      snp_ts_tv: transversions > 0 ? rounded(this.transitions / transversions) : null,
      indel: this.indels,
      other: this.records - this.snvs - this.indels,
    };
  }
}
