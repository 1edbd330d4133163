import type { Model } from '../../genomics/calling/windows.js';
import type { Call, CallerEvidence } from '../../core/variants/variant.js';
import { callReader } from '../../genomics/formats/vcf/calls.js';
import { openVcf } from '../../genomics/formats/vcf/reader.js';
import type { VcfRecord } from '../../genomics/formats/vcf/record.js';
import { CALLERS, type CallerName } from './registry.js';

export interface CallerClaim {
  call: Call;
  evidence: CallerEvidence;
}

/** A record whose genotype is not looked at yields a call for every ALT. */
const withoutGenotype = (record: VcfRecord): VcfRecord => ({
  ...record,
  format: record.format?.replace('GT', 'XX') ?? null,
});

/** The calls in a caller's VCF, each with what the caller saw. */
export async function readCallerOutput(
  caller: CallerName,
  path: string,
  model: Model,
): Promise<CallerClaim[]> {
  const { hasGenotypes = () => true, minQuality = -Infinity } = CALLERS[caller];
  const vcf = await openVcf({ path, name: `${caller}.vcf` });
  const calls: Call[] = [];
  try {
    const callsOf = callReader(vcf.header, `${caller}.vcf`);
    for await (const records of vcf.records) {
      for (const record of records) {
        if (!hasGenotypes(model)) calls.push(...callsOf(withoutGenotype(record)));
        else if ((record.qual ?? Infinity) >= minQuality) calls.push(...callsOf(record));
      }
    }
  } finally {
    await vcf.close();
  }
  return calls
    .filter(({ alt }) => /^[ACGT]+$/i.test(alt))
    .map((call) => {
      const { qual, read_depth, allele_depth, ab } = call;
      return { call, evidence: { caller, qual, read_depth, allele_depth, ab } };
    });
}
