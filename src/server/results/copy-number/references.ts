// Which samples a sample is compared with, and when that is worth doing again.
import { FEWEST_REFERENCES } from '../../../core/analysis/copy-number.js';
import type { CountedResult } from './queries.js';

/** Enough to measure each target's noise. Each costs a job its time and memory. */
const MOST_OFFERED = 30;
/** From this many, further references no longer change the calls. */
const ENOUGH = 20;
/** So that a run which arrives sample by sample is not called again for each. */
const GROWTH = 1.5;

const mayServe = (own: CountedResult, other: CountedResult) =>
  other.laboratory === own.laboratory && other.family !== own.family && !other.hasFailed;

const isRunMate = (own: CountedResult, other: CountedResult) =>
  own.sequencingRun !== null && other.sequencingRun === own.sequencingRun;

/** Its own sequencing run first, and then those analysed nearest in time. */
export function referencesFor(own: CountedResult, all: CountedResult[]): CountedResult[] {
  const distance = (other: CountedResult) => Math.abs(other.analysisId - own.analysisId);
  return all
    .filter((other) => mayServe(own, other))
    .sort((a, b) => Number(isRunMate(own, b)) - Number(isRunMate(own, a)) || distance(a) - distance(b))
    .slice(0, MOST_OFFERED);
}

export class PanelResults {
  private readonly bySample: Map<number, CountedResult>;
  private readonly byRun = new Map<string | null, CountedResult[]>();

  constructor(readonly results: CountedResult[]) {
    this.bySample = new Map(results.map((each) => [each.sampleId, each]));
    for (const each of results) {
      if (!this.byRun.has(each.sequencingRun)) this.byRun.set(each.sequencingRun, []);
      this.byRun.get(each.sequencingRun)!.push(each);
    }
  }

  /** A reference that has turned out to be a relative makes it due. One that has only been deleted does not. */
  isDue(own: CountedResult): boolean {
    const offered = own.copyNumber.offered.flatMap((id) => this.bySample.get(id) ?? []);
    if (offered.some(({ family }) => family === own.family)) return true;
    const hasGrown = (had: number, pool: CountedResult[]) => {
      if (had >= ENOUGH) return false;
      const available = pool.filter((other) => mayServe(own, other)).length;
      return (
        available >= FEWEST_REFERENCES &&
        available > had &&
        (had < FEWEST_REFERENCES || own.copyNumber.verdict !== 'called' || available >= GROWTH * had)
      );
    };
    const mates = own.sequencingRun === null ? [] : (this.byRun.get(own.sequencingRun) ?? []);
    return (
      hasGrown(own.copyNumber.offered.length, this.results) ||
      hasGrown(offered.filter((other) => isRunMate(own, other)).length, mates)
    );
  }
}
