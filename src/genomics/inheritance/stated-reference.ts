import { variantKey, type Allele } from '../../core/variants/variant.js';
import type { FileSource } from '../decoding/bytes.js';
import { chooseColumn, parseGenotype } from '../formats/vcf/calls.js';
import { openVcf } from '../formats/vcf/reader.js';
import { infoValue, numberOrNull, sampleFields } from '../formats/vcf/record.js';
import { readSupport } from '../formats/vcf/support.js';
import type { Genome } from '../genome.js';
import { IntervalIndex } from '../intervals.js';
import { normalise } from '../normalise.js';
import type { Support } from './genotype.js';

/**
 * The depths at which a joint VCF or a gVCF says that a sample lacks these alleles. With no record, or a `0/0` with no
 * depth as a merge fills in, the depth stays 0.
 */
export async function statedReference(
  source: FileSource,
  columnName: string | null,
  alleles: readonly Allele[],
  genome: Genome,
): Promise<Support[]> {
  const wanted = alleles.map((allele) => ({
    ...{ chrom: allele.chrom, start: allele.pos - 1, end: allele.pos - 1 + allele.ref.length },
    key: variantKey(allele),
    support: { alt: 0, depth: 0 },
  }));
  const index = new IntervalIndex(wanted);
  const byKey = new Map(wanted.map(({ key, support }) => [key, support]));
  const vcf = await openVcf(source);
  try {
    const column = chooseColumn(vcf.header, source.name, columnName);
    for await (const records of column === null ? [] : vcf.records) {
      for (const record of records) {
        const chrom = genome.contig(record.chrom)?.name;
        const field = sampleFields(record, column ?? 0);
        const copies = parseGenotype(field('GT') ?? '.');
        if (!chrom || copies.includes(null)) continue;
        const blockEnd = numberOrNull(infoValue(record, 'END'));
        if (
          blockEnd !== null &&
          copies.every((copy) => copy === 0) &&
          /^(<NON_REF>|<\*>|)$/.test(record.alts.join())
        ) {
          const depth = numberOrNull(field('MIN_DP') ?? field('DP')) ?? 0;
          for (const { start, end, support } of index.overlapping(chrom, record.pos - 1, blockEnd))
            if (start >= record.pos - 1 && end <= blockEnd && support.depth === 0) support.depth = depth;
        }
        record.alts.forEach((alt, at) => {
          const support = byKey.get(
            variantKey(normalise({ chrom, pos: record.pos, ref: record.ref, alt }, genome)),
          );
          if (!support || copies.includes(at + 1)) return;
          const { read_depth, allele_depth } = readSupport(record, field, at);
          Object.assign(support, { alt: allele_depth ?? 0, depth: read_depth ?? 0 });
        });
      }
    }
  } finally {
    await vcf.close();
  }
  return wanted.map(({ support }) => support);
}
