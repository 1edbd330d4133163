// When two keys of structural variants name one event.
import type { KeyMatching } from './kind.js';

/** Callers place a breakpoint anywhere in the few bases that its two sides share. Further off, it is another event. */
const MAX_SHIFT_BASES = 20;
/** Of the event's length, so that two short events side by side are never one. */
const MAX_SHIFT_SHARE = 0.1;

const SYMBOLIC = /^(.+)-(\d+)-[A-Z]+-(<[^>]+>)(?:-(\d+))?$/i;
const BREAKEND = /^(.+)-(\d+)-[A-Z]+-([A-Z]*)([[\]])(.+):(\d+)[[\]][A-Z]*$/i;

interface Breakpoints {
  /** The contigs and the type, or the way in which the two ends are joined. */
  event: string;
  first: number;
  second: number;
  /** 0 for an insertion or a breakend. */
  length: number;
}

function breakpointsOf(key: string): Breakpoints | undefined {
  if (!/[<[\]]/.test(key)) return undefined;
  const symbolic = SYMBOLIC.exec(key);
  if (symbolic) {
    const [, contig, pos, alt = '', end = pos] = symbolic;
    const length = alt.startsWith('<INS') ? 0 : Number(end) - Number(pos);
    return { event: `${contig} ${alt}`, first: Number(pos), second: Number(end), length };
  }
  const [, contig, pos, basesBefore, bracket, mateContig, matePos] = BREAKEND.exec(key) ?? [];
  if (!contig) return undefined;
  const event = [contig, basesBefore ? 'after' : 'before', bracket, mateContig].join(' ');
  return { event, first: Number(pos), second: Number(matePos), length: 0 };
}

export const BREAKPOINT_MATCHING: KeyMatching = {
  group: (key) => breakpointsOf(key)?.event,
  distance(key, other) {
    const a = breakpointsOf(key);
    const b = breakpointsOf(other);
    if (!a || a.event !== b?.event) return null;
    const shift = Math.max(Math.abs(a.first - b.first), Math.abs(a.second - b.second));
    const length = Math.max(a.length, b.length);
    const allowed = length > 0 ? Math.min(MAX_SHIFT_BASES, MAX_SHIFT_SHARE * length) : MAX_SHIFT_BASES;
    return shift <= allowed ? shift : null;
  },
};
