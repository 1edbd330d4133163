// What the normal of a tumour and normal file says of the tumour's calls.
import { parseGenotype } from './genotype.js';
import { metaValues, type VcfHeader } from './header.js';
import { copyNumberOf, isLargeAllele, largeEvent } from './large-events.js';
import { infoValue, sampleFields, type VcfRecord } from './record.js';
import { readSupport } from './support.js';

/** `in_normal`: the variant is inherited. `normal_not_read`: the normal has too few reads to tell. */
export type NormalFlag = 'in_normal' | 'normal_not_read';

/** A few tumour cells in the normal give a somatic variant some reads there, but not this share. */
const INHERITED = { fraction: 0.2, reads: 3, calledFraction: 0.1 };
/** Fewer reads miss one of two alleles more than once in a hundred times. */
const MIN_NORMAL_DEPTH = 7;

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
function isStatedGermline(record: VcfRecord): boolean {
  return (
    /^([13]|Germline|LOH)$/.test(infoValue(record, 'SS') ?? '') ||
    /^(Germline|(Strong|Likely)LOH)$/.test(infoValue(record, 'STATUS') ?? '') ||
    /^(het|hom)$/.test(infoValue(record, 'NT') ?? '')
  );
}

function flagByNormal(record: VcfRecord, normal: number, altIndex: number): NormalFlag | undefined {
  const field = sampleFields(record, normal);
  const copies = parseGenotype(field('GT') ?? '.');
  if (isLargeAllele(record.alts[altIndex]!) && copyNumberOf(field) !== null)
    return largeEvent(record, field, copies, altIndex)?.flag === null ? 'in_normal' : undefined;
  const { read_depth, allele_depth, ab } = readSupport(record, field, altIndex);
  const isInherited = copies.includes(altIndex + 1)
    ? (ab ?? 1) >= INHERITED.calledFraction
    : (ab ?? 0) >= INHERITED.fraction && (allele_depth ?? Infinity) >= INHERITED.reads;
  if (isInherited) return 'in_normal';
  const isUnread = read_depth === null ? copies.includes(null) && ab === null : read_depth < MIN_NORMAL_DEPTH;
  return isUnread ? 'normal_not_read' : undefined;
}

/** Undefined for a file that says nothing of a normal, and for the normal's own column. */
export function normalReader(
  header: VcfHeader,
  column: number | null,
): ((record: VcfRecord, altIndex: number) => NormalFlag | undefined) | undefined {
  const normal = column === null ? undefined : normalColumn(header, column);
  if (normal !== undefined)
    return (record, altIndex) =>
      isStatedGermline(record) ? 'in_normal' : flagByNormal(record, normal, altIndex);
  // The caller's verdict outlives the normal's column.
  const hasVerdicts = metaValues(header, 'INFO').some((line) => /^<ID=(SS|STATUS|NT),.*somatic/i.test(line));
  if (!hasVerdicts || NORMAL_NAME.test(header.samples[column ?? 0] ?? '')) return undefined;
  return (record) => (isStatedGermline(record) ? 'in_normal' : undefined);
}
