// Which samples a sample is compared with, and when that is worth doing again.
import { FEWEST_NORMALS, FEWEST_TUMOURS } from '../../../core/analysis/biomarkers.js';
import { FEWEST_REFERENCES } from '../../../core/analysis/copy-number.js';
import { groupBy } from '../../../core/group-by.js';
import { digestOf } from '../../platform/digest.js';
import type { CountedResult } from './queries.js';

/** Enough to measure each target's noise. Each costs a job its time and memory. */
const MOST_OFFERED = 30;
/** From this many, further references no longer change the calls. */
const ENOUGH = 20;
/** So that a run which arrives sample by sample is not called again for each. */
const GROWTH = 1.5;

const isTumour = ({ basis }: CountedResult) => basis !== undefined;

/** A tumour's depth follows its purity and its ploidy, so it serves only other tumours. */
const mayServe = (own: CountedResult, other: CountedResult) =>
  other.laboratory === own.laboratory &&
  other.family !== own.family &&
  !other.hasFailed &&
  (isTumour(own) || !isTumour(other));

const isRunMate = (own: CountedResult, other: CountedResult) =>
  own.sequencingRun !== null && other.sequencingRun === own.sequencingRun;

/** Its own sequencing run first, and then those analysed nearest in time. */
export function referencesFor(own: CountedResult, all: CountedResult[]): CountedResult[] {
  const distance = (other: CountedResult) => Math.abs(other.analysisId - own.analysisId);
  const nearest = all
    .filter((other) => mayServe(own, other))
    .sort((a, b) => Number(isRunMate(own, b)) - Number(isRunMate(own, a)) || distance(a) - distance(b));
  if (!isTumour(own)) return nearest.slice(0, MOST_OFFERED);
  // One patient's series must not outvote the others.
  const oneOfEachFamily = (pool: CountedResult[]) =>
    [...groupBy(pool, ({ family }) => family).values()].slice(0, ENOUGH).map(([first]) => first!);
  return [false, true].flatMap((kind) =>
    oneOfEachFamily(nearest.filter((other) => isTumour(other) === kind)),
  );
}

interface Pool {
  had: number;
  available: number;
}

export class PanelResults {
  private readonly bySample: Map<number, CountedResult>;
  private readonly byRun = new Map<string | null, CountedResult[]>();

  private readonly families = new Map<string, Set<number>>();

  constructor(readonly results: CountedResult[]) {
    this.bySample = new Map(results.map((each) => [each.sampleId, each]));
    for (const each of results) {
      if (!this.byRun.has(each.sequencingRun)) this.byRun.set(each.sequencingRun, []);
      this.byRun.get(each.sequencingRun)!.push(each);
    }
  }

  /** The other families that have a normal, or a tumour, to offer. */
  private familiesFor({ laboratory, family }: CountedResult, ofTumours: boolean): number {
    const key = `${laboratory} ${ofTumours}`;
    if (!this.families.has(key)) {
      const serves = (each: CountedResult) =>
        each.laboratory === laboratory && isTumour(each) === ofTumours && !each.hasFailed;
      this.families.set(key, new Set(this.results.filter(serves).map((each) => each.family)));
    }
    const families = this.families.get(key)!;
    return families.size - Number(families.has(family));
  }

  /** An open tumour also follows its panel's thresholds, and drops a reference that was deleted or has failed. */
  private isTumourDue(own: CountedResult, offered: CountedResult[]): boolean {
    const { basis, offered: ids } = own.copyNumber;
    if (basis?.statedPurity !== own.basis?.statedPurity) return true;
    const hasLost = offered.filter((other) => mayServe(own, other)).length < ids.length;
    if (own.isOpen && (hasLost || digestOf(basis) !== digestOf(own.basis))) return true;
    const [normals, tumours] = [false, true].map((kind) => ({
      had: offered.filter((other) => isTumour(other) === kind).length,
      available: Math.min(ENOUGH, this.familiesFor(own, kind)),
    })) as [Pool, Pool];
    const hasGrown = ({ had, available }: Pool, fewest: number) =>
      available >= fewest && available > had && (had < fewest || available >= GROWTH * had);
    const mixed = { had: normals.had + tumours.had, available: normals.available + tumours.available };
    if (normals.available >= FEWEST_NORMALS) return hasGrown(normals, FEWEST_NORMALS);
    return hasGrown(tumours, FEWEST_TUMOURS) || (normals.available > 0 && hasGrown(mixed, FEWEST_REFERENCES));
  }

  /** A reference that has turned out to be a relative makes it due. For a germline sample, a deleted one does not. */
  isDue(own: CountedResult): boolean {
    const offered = own.copyNumber.offered.flatMap((id) => this.bySample.get(id) ?? []);
    if (offered.some(({ family }) => family === own.family)) return true;
    if (isTumour(own)) return this.isTumourDue(own, offered);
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
