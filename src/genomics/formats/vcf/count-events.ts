import { isRepeatAlt } from '../../../core/findings/repeat-alleles.js';
import type { Call } from '../../../core/variants/variant.js';
import { declaredIds, detectCaller, metaValues, type VcfHeader } from './header.js';
import { ImportReader, type ImportedCall } from './imported-calls.js';
import { directionOf, isLargeAllele } from './large-events.js';
import { infoValue, isVariantAllele, type VcfRecord } from './record.js';
import { isRepeat, type RepeatCall } from './repeats.js';

export type EventCounts = Record<'deletions' | 'duplications' | 'other_sv' | 'repeats', number>;

const mayBeLarge = (record: VcfRecord): boolean =>
  record.alts.some(isLargeAllele) || infoValue(record, 'SVTYPE') !== undefined || isRepeat(record);

/** Whether its caller looks for large events other than repeats, though it may have found none. */
export function isOfEventCaller(header: VcfHeader): boolean {
  const isDepthCaller = /cnv/.test(detectCaller(header) ?? '');
  return isDepthCaller || metaValues(header, 'ALT').some((line) => /ID=(DEL|DUP|CNV)\b/.test(line));
}

/** By its first records, and by its header where a sample has no such event. */
export function holdsLargeEventsOnly(header: VcfHeader, records: VcfRecord[]): boolean {
  const variants = records.filter(({ alts }) => alts.some(isVariantAllele));
  if (variants.length > 0) return variants.every(mayBeLarge);
  const isDeclared = declaredIds(header, 'INFO').some((id) => /^(SVTYPE|REPID|TRID)$/.test(id));
  return isDeclared || isOfEventCaller(header);
}

/** The large events that a file's first sample carries, whatever their FILTER. A junction counts once. */
export class EventCounter {
  private readonly counts: EventCounts = { deletions: 0, duplications: 0, other_sv: 0, repeats: 0 };
  private readonly countedBreakends = new Set<string>();
  private readonly reader: ImportReader;

  constructor(header: VcfHeader, file: string) {
    this.reader = new ImportReader(header, file, { column: header.samples[0] });
  }

  add(record: VcfRecord): void {
    if (!mayBeLarge(record)) return;
    for (const each of this.reader.read(record))
      if (isRepeatAlt(each.call.alt)) this.addRepeat(each);
      else this.addEvent(each.call, record);
  }

  finish(): EventCounts {
    for (const each of this.reader.rest()) this.addRepeat(each);
    return this.counts;
  }

  private addRepeat({ differs }: ImportedCall & Partial<RepeatCall>): void {
    if (differs) this.counts.repeats++;
  }

  private addEvent({ alt }: Call, record: VcfRecord): void {
    const type = infoValue(record, 'SVTYPE');
    if (!isLargeAllele(alt) && type === undefined) return;
    const direction = directionOf(isLargeAllele(alt) ? alt : `<${type}>`);
    const mates = infoValue(record, 'MATEID')?.split(',') ?? [];
    if (mates.some((id) => this.countedBreakends.has(id))) return;
    if (mates.length > 0 && record.id) this.countedBreakends.add(record.id);
    this.counts[direction === 'DEL' ? 'deletions' : direction ? 'duplications' : 'other_sv']++;
  }
}
