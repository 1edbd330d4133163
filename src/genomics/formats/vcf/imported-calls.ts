// A sample's calls as they are imported: with what callers of large events and of repeats each write their own way.
import type { Call } from '../../../core/variants/variant.js';
import { translocationAlt } from './breakends.js';
import { callReader, chooseColumn, type CallOptions } from './calls.js';
import { detectCaller, type VcfHeader } from './header.js';
import { isLargeAllele } from './large-events.js';
import { infoValue, numberOrNull, type VcfRecord } from './record.js';
import { isRepeat, RepeatReader } from './repeats.js';

/**
 * A longer deletion that is spelt out is taken as `<DEL>`, and matched to others by its overlap. A shorter one keeps
 * its bases, which give its exact protein change and its record in ClinVar.
 */
const MAX_SPELT_DELETION = 1000;

export interface ImportedCall {
  call: Call;
  line: number;
}

function withOuterEnds(call: Call, record: VcfRecord): Call {
  if (infoValue(record, 'IMPRECISE') === undefined || call.end == null || call.end <= call.pos) return call;
  const before = numberOrNull(infoValue(record, 'CIPOS')?.split(',')[0]);
  const after = numberOrNull(infoValue(record, 'CIEND')?.split(',')[1]);
  return {
    ...call,
    ...(before && { outer_start: Math.max(1, call.pos + 1 - Math.abs(before)) }),
    ...(after && { outer_end: call.end + Math.abs(after) }),
  };
}

function asLargeEvent(call: Call, record: VcfRecord): Call {
  const { pos, ref, alt } = call;
  if (alt.startsWith('<')) {
    const joined = translocationAlt(record);
    return joined ? { ...call, alt: joined, end: null } : withOuterEnds(call, record);
  }
  if (ref.length - alt.length <= MAX_SPELT_DELETION || infoValue(record, 'SVTYPE') !== 'DEL') return call;
  return withOuterEnds({ ...call, ref: ref[0]!, alt: '<DEL>', end: pos + ref.length - 1 }, record);
}

/** Whether only a sample whose GT has an ALT gets anything from a record. Large events and repeats have other fields. */
export const isDecidedByGenotype = (record: VcfRecord): boolean =>
  /^GT(:|$)/.test(record.format ?? '') &&
  !record.format?.includes('LGT') &&
  !record.alts.some(isLargeAllele) &&
  !isRepeat(record);

/** Of a sample's cell that begins with its GT. */
export const isWithoutAlt = (cell: string): boolean => /^[0.](?:[/|][0.])*(?::|$)/.test(cell);

export class ImportReader {
  private readonly callsOf: (record: VcfRecord) => Call[];
  readonly repeats: RepeatReader;

  constructor(header: VcfHeader, file: string, options: CallOptions = {}) {
    this.callsOf = callReader(header, file, options);
    this.repeats = new RepeatReader(file, chooseColumn(header, file, options.column), detectCaller(header));
  }

  read(record: VcfRecord): ImportedCall[] {
    if (isRepeat(record)) return this.repeats.add(record);
    return this.callsOf(record).map((call) => ({ call: asLargeEvent(call, record), line: record.line }));
  }

  /** What is left once the file has ended. */
  rest(): ImportedCall[] {
    return this.repeats.rest();
  }
}
