// What the normal of a tumour and normal file says of the tumour's calls.
import type { SomaticStatus } from '../../../core/variants/origin.js';
import type { PairValues } from '../../../core/variants/variant.js';
import { judgeOrigin, LOW_FRACTION, type Count } from '../../calling/origin.js';
import { parseGenotype } from './genotype.js';
import { metaValues, type VcfHeader } from './header.js';
import { copyNumberOf, isLargeAllele, largeEvent } from './large-events.js';
import { infoValue, sampleFields, type VcfRecord } from './record.js';
import { readSupport, type ReadSupport } from './support.js';

/** A caller's genotype of the normal is believed unless its own reads put the allele under this. */
const CALLED_FRACTION = 0.1;

const TUMOUR_NAME = /tumou?r|опухоль|(^|[-_.])T\d?$/i;
const NORMAL_NAME = /(?<!ab)normal|germline|blood|норма|кровь|(^|[-_.])N\d?$/i;

/** The column of the normal that goes with this one; undefined unless the file is plainly of a pair. */
export function normalColumn(header: VcfHeader, column: number): number | undefined {
  const { samples } = header;
  const inPedigree = (key: string) =>
    metaValues(header, 'PEDIGREE').flatMap((line) => new RegExp(`[<,]${key}=([^,>]+)`).exec(line)?.[1] ?? []);
  const tumours = [...metaValues(header, 'tumor_sample'), ...inPedigree('Derived')];
  const declared = [...metaValues(header, 'normal_sample'), ...inPedigree('Original')];
  const own = samples[column] ?? '';
  const others = samples.filter((name) => name !== own);
  if (declared.includes(own)) return undefined;
  let normals = others.filter((name) => declared.includes(name));
  if (normals.length === 0 && (tumours.includes(own) || TUMOUR_NAME.test(own)))
    normals = others.filter((name) => NORMAL_NAME.test(name));
  // Of two samples, one of which is called the tumour or the normal in so many words, the other is its pair.
  if (normals.length === 0 && others.length === 1 && !tumours.includes(others[0]!))
    normals = others.filter(
      (name) => tumours.includes(own) || /^tumou?r$/i.test(own) || /^normal$/i.test(name),
    );
  return normals.length === 1 ? samples.indexOf(normals[0]!) : undefined;
}

/** VarScan's SS (1 is germline, 3 a loss of heterozygosity), VarDict's STATUS and Strelka2's NT. */
function statedInheritance(record: VcfRecord): SomaticStatus | undefined {
  const verdict = infoValue(record, 'SS') ?? infoValue(record, 'STATUS') ?? infoValue(record, 'NT') ?? '';
  if (/^(3|(Strong|Likely)?LOH)$/.test(verdict)) return 'loh';
  return /^(1|Germline|het|hom)$/.test(verdict) ? 'germline' : undefined;
}

function countOf({ read_depth: depth, allele_depth, ab }: ReadSupport): Count | null {
  const carriers = allele_depth ?? (ab === null || depth === null ? null : Math.round(ab * depth));
  return depth === null || carriers === null ? null : { carriers: Math.min(carriers, depth), depth };
}

/** Stands for a sample whose reads the file does not count. */
const EVEN_COUNT = { carriers: 1, depth: 2 };

/** By the reads, as for Varya's own calls, and by the normal's genotype where they are lacking or undecided. */
function statusBy(tumour: ReadSupport, normal: ReadSupport, copies: (number | null)[], allele: number) {
  const isCalled = copies.includes(allele) && (normal.ab ?? 1) >= CALLED_FRACTION;
  const count = countOf(normal);
  const byReads = count && judgeOrigin(countOf(tumour) ?? EVEN_COUNT, count);
  if (byReads === 'loh') return byReads;
  if (isCalled || (!count && (normal.ab ?? 0) >= LOW_FRACTION)) return 'germline';
  if (byReads) return byReads;
  if (normal.read_depth !== null) return judgeOrigin(EVEN_COUNT, { carriers: 0, depth: normal.read_depth });
  return copies.includes(null) && normal.ab === null ? 'unknown' : 'somatic';
}

function readNormal(record: VcfRecord, column: number, altIndex: number, tumour: ReadSupport): PairValues {
  const field = sampleFields(record, column);
  const copies = parseGenotype(field('GT') ?? '.');
  const normal = readSupport(record, field, altIndex);
  const hasCopyNumber = isLargeAllele(record.alts[altIndex]!) && copyNumberOf(field) !== null;
  const byCopies = () =>
    largeEvent(record, field, copies, altIndex)?.flag === null ? 'germline' : 'somatic';
  return {
    somatic_status:
      statedInheritance(record) ??
      (hasCopyNumber ? byCopies() : statusBy(tumour, normal, copies, altIndex + 1)),
    normal_depth: normal.read_depth,
    normal_allele_depth: normal.allele_depth,
    normal_ab: normal.ab,
  };
}

/** Undefined for a file that says nothing of a normal, and for the normal's own column. */
export function normalReader(
  header: VcfHeader,
  column: number | null,
): ((record: VcfRecord, altIndex: number, tumour: ReadSupport) => Partial<PairValues>) | undefined {
  const normal = column === null ? undefined : normalColumn(header, column);
  if (normal !== undefined) return (record, altIndex, tumour) => readNormal(record, normal, altIndex, tumour);
  // The caller's verdict outlives the normal's column.
  const hasVerdicts = metaValues(header, 'INFO').some((line) => /^<ID=(SS|STATUS|NT),.*somatic/i.test(line));
  if (!hasVerdicts || NORMAL_NAME.test(header.samples[column ?? 0] ?? '')) return undefined;
  return (record) => ({ somatic_status: statedInheritance(record) ?? null });
}
