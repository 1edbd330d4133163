import type { Allele } from '../../core/variants/variant.js';
import type { BamRead } from '../formats/bam.js';
import { firstAbove } from '../intervals.js';
import { MIN_BASE_QUALITY } from './depth.js';

/** The good bases seen at an SNV. */
export interface SiteCounts extends Allele {
  refReads: number;
  altReads: number;
  /** Neither allele: nearly always errors. */
  otherReads: number;
  /** The alternative allele's population frequency, where it is known. */
  frequency?: number | null;
}

/** Counts the alleles at chosen SNVs as the reads go by. */
export class AlleleCounter {
  readonly sites: SiteCounts[];
  private readonly contigs = new Map<string, { sites: SiteCounts[]; positions: number[] }>();

  /** The SNVs of each contig must be in order. */
  constructor(snvs: readonly Allele[]) {
    this.sites = snvs.map(({ chrom, pos, ref, alt }) => ({
      chrom,
      pos,
      ref,
      alt,
      refReads: 0,
      altReads: 0,
      otherReads: 0,
    }));
    for (const site of this.sites) {
      const contig = this.contigs.get(site.chrom) ?? { sites: [], positions: [] };
      contig.sites.push(site);
      contig.positions.push(site.pos);
      this.contigs.set(site.chrom, contig);
    }
  }

  /** `from` is the first 0-based position at which the read counts. */
  add(read: BamRead, chrom: string, from: number): void {
    const contig = this.contigs.get(chrom);
    if (!contig) return;
    for (let index = firstAbove(contig.positions, from); index < contig.sites.length; index++) {
      const site = contig.sites[index]!;
      if (site.pos > read.end) return;
      const offset = read.offsetAt(site.pos - 1);
      if (offset < 0 || read.quality(offset) < MIN_BASE_QUALITY) continue;
      const base = read.letter(offset);
      if (base === site.alt) site.altReads++;
      else if (base === site.ref) site.refReads++;
      else site.otherReads++;
    }
  }
}
