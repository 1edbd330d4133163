// The names of a deletion, a duplication or an inversion that is given by its ends.
import type { EventType } from '../../core/findings/event-type.js';
import { isExact, type Extent } from '../consequences/extent.js';
import type { Span } from '../genes/transcript.js';
import type { ReadBases } from './edit.js';

const WORDS: Partial<Record<EventType, string>> = { deletion: 'del', duplication: 'dup', inversion: 'inv' };

/** What an event is numbered along. Nothing is named past `span`. */
interface Numbering {
  span: Span;
  read: ReadBases;
  label(position: number): string;
}

/** HGVS puts an event as far 3′ as it can go. */
function shifted({ start, end }: Span, { span, read }: Numbering): Span {
  const canShift = (by: number) => {
    const base = read(start + by, start + by + 1);
    return end + by < span.end && /^[ACGT]$/.test(base) && base === read(end + by, end + by + 1);
  };
  let by = 0;
  while (canShift(by)) by++;
  return { start: start + by, end: end + by };
}

/** What follows `g.` or `c.`. An uncertain end is written `(last base unchanged_first base changed)`. */
export function nameLargeEvent(extent: Extent, numbering: Numbering): string | null {
  const word = WORDS[extent.type];
  if (!word || extent.isPoint) return null;
  const { span, label } = numbering;
  const mayShift = isExact(extent) && word !== 'inv' && extent.inner.start >= span.start;
  const inner = mayShift ? shifted(extent.inner, numbering) : extent.inner;
  const outer = mayShift ? inner : extent.outer;
  const first = label(Math.max(inner.start, span.start));
  const last = label(Math.min(inner.end, span.end) - 1);
  const before = outer.start > span.start ? label(outer.start - 1) : '?';
  const after = outer.end < span.end ? label(outer.end) : '?';
  const from = outer.start === inner.start && inner.start >= span.start ? first : `(${before}_${first})`;
  const to = outer.end === inner.end && inner.end <= span.end ? last : `(${last}_${after})`;
  return from === to ? from + word : `${from}_${to}${word}`;
}

interface Karyotype {
  assembly: string;
  /** Canonical. */
  contig: string;
  /** Those that the event lies in, in the genome's order; none without a source of them. */
  bands: string[];
  copies?: number | null;
  mosaicLevel?: number | null;
}

/** In ISCN's short form: `seq[GRCh38] 17q21.31(43044295_43125483)x1`, or `del(17)(q21.31)` without a copy number. */
export function nameByIscn(
  extent: Extent,
  { assembly, contig, bands, copies, mosaicLevel }: Karyotype,
): string | null {
  if (extent.isPoint || contig === 'MT') return null;
  const word = WORDS[extent.type];
  const place = [...new Set([bands[0], bands.at(-1)])].join('');
  if (copies == null || word === 'inv')
    return word && place ? `seq[${assembly}] ${word}(${contig})(${place})` : null;
  const count = Number.isInteger(copies) ? copies : `${Math.floor(copies)}~${Math.ceil(copies)}`;
  const level = mosaicLevel == null ? '' : `[${Number(mosaicLevel.toFixed(2))}]`;
  return `seq[${assembly}] ${contig}${place}(${extent.inner.start + 1}_${extent.inner.end})x${count}${level}`;
}
