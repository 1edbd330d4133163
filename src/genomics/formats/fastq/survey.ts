import type { FileSource } from '../../decoding/bytes.js';
import { readFastq, type FastqRecord } from './records.js';

/** What the first reads of a file say about the rest. */
export interface FastqSurvey {
  isEmpty: boolean;
  /** Qualities in the encoding of Illumina before 1.8. */
  isPhred64: boolean;
  isInterleaved: boolean;
  /** The start of the adapter that most reads run into, or of TruSeq's if none does. */
  adapter: string;
}

const SURVEYED_READS = 5000;
export const ADAPTERS = {
  truSeq: 'AGATCGGAAGAGC',
  nextera: 'CTGTCTCTTATACACATCT',
  mgi: 'AAGTCGGAGGCCAAGCGGTC',
};

export async function firstReads(source: FileSource): Promise<FastqRecord[]> {
  let reads: FastqRecord[] = [];
  for await (const batch of readFastq(source)) {
    reads = reads.concat(batch).slice(0, SURVEYED_READS);
    if (reads.length === SURVEYED_READS) break;
  }
  return reads;
}

export async function surveyFastq(source: FileSource): Promise<FastqSurvey> {
  return surveyReads(await firstReads(source));
}

export function surveyReads(reads: FastqRecord[]): FastqSurvey {
  const readsWith = (adapter: string) =>
    reads.filter(({ bases }) => bases.includes(adapter.slice(0, 12))).length;
  const anyQuality = (range: RegExp) => reads.some(({ qualities }) => range.test(qualities));
  const isMate = ({ name }: FastqRecord, at: number) => at % 2 === 0 || name === reads[at - 1]!.name;
  return {
    isEmpty: reads.length === 0,
    // Read with the usual offset, such a file would have no quality under 31 and some over 60.
    isPhred64: !anyQuality(/[!-?]/) && anyQuality(/[\^-j]/) && !anyQuality(/[k-~]/),
    isInterleaved: reads.length > 1 && reads.every(isMate) && reads[0]!.name !== reads[2]?.name,
    adapter: Object.values(ADAPTERS).toSorted((a, b) => readsWith(b) - readsWith(a))[0]!,
  };
}
