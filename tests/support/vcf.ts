import { callsHeader, formatCall } from '../../src/genomics/formats/vcf/write-calls.js';
import { callOf } from '../pipeline/qc/support.js';
import { scratchFile } from './files.js';

/** A one-sample VCF of these alleles, each heterozygous unless it has `hz` or a `fraction` of 1. */
export function vcfFile(name: string, alleles: object[]): string {
  const lines = alleles.map((allele) => formatCall(callOf(allele)));
  return scratchFile(`${name}.vcf`, callsHeader({ sample: name, contigs: [] }) + lines.join(''));
}
