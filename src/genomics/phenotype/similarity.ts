// How well each disease explains a patient. The constants were tuned on solved cases: see `bench/ranking`.
import type { Features } from '../sources/tables/disease-features.js';
import { PHENOTYPIC_ABNORMALITY, type Ontology } from './ontology.js';

const UNSTATED_FREQUENCY = 0.5;
/** Most frequencies rest on a few patients, so they count by this power. */
const FREQUENCY_POWER = 0.4;
/** A disease with many features matches more by chance. One with so many is neither favoured nor held back. */
const USUAL_FEATURES = 10;
const FEATURES_ADDED = 3;
/** A match by a more general term loses this much again of what the patient's own term would have told. */
const GENERALITY_COST = 0.2;
/** For a term that a disease is not known to have, but that diseases with its other features do. */
const KINSHIP_WEIGHT = 1.5;
const KINSHIP_SMOOTHING = 1;
/** Five terms of one organ say less than five of different ones. */
const OVERLAP_COST = 0.2;
/** Features come with age and are overlooked, so an absent one says much less than one that is seen. */
const ABSENCE_WEIGHT = 0.1;
const MOST_NOTICED = 0.9;
/** A shared term that tells less than this share of the patient's own is too general to show as a reason. */
const SHOWN_SHARE = 0.35;
/** An absent feature is shown against a disease that has it at least so often. */
const SHOWN_FREQUENCY = 0.3;

export interface DiseaseMatch {
  /** About 1 where the disease has each of the patient's terms, and 0 where it shares nothing. */
  score: number;
  /** Each of the patient's terms that found a match, with the most specific term that it shares with the disease. */
  matches: { term: string; shared: string }[];
  /** The patient's absent terms that the disease often has. */
  conflicts: string[];
}

/** The diseases that have a term or one under it, by their places, and how often. */
interface Holders {
  places: number[];
  frequencies: number[];
}

/**
 * Each of the patient's terms adds the logarithm of how much likelier it is in a disease than in diseases at large. So a
 * term tells more the fewer diseases have it, and the more of this disease's patients do.
 */
export class PhenotypeMatcher {
  private readonly ids: string[] = [];
  private readonly holders = new Map<string, Holders>();
  /** By place: the disease's own features, by their numbers, and what a match is worth for how many they are. */
  private readonly features: Int32Array[] = [];
  private readonly worths: number[] = [];
  /** By a feature's number: how many diseases have it. */
  private readonly featureCounts: number[] = [];

  /** A disease with no features is left out. */
  constructor(
    private readonly ontology: Ontology,
    diseases: Record<string, Features>,
  ) {
    const numbers = new Map<string, number>();
    for (const [id, stated] of Object.entries(diseases)) {
      const frequencies = new Map<string, number>();
      const own: number[] = [];
      let size = 0;
      for (const [term, given] of Object.entries(stated)) {
        const frequency = given ?? UNSTATED_FREQUENCY;
        if (frequency === 0) continue;
        const lineage = ontology.lineage(term);
        for (const above of lineage) frequencies.set(above, Math.max(frequencies.get(above) ?? 0, frequency));
        // An age of onset or a course is no feature.
        if (ontology.term(term) && !lineage.has(PHENOTYPIC_ABNORMALITY)) continue;
        if (!numbers.has(term)) numbers.set(term, this.featureCounts.push(0) - 1);
        own.push(numbers.get(term)!);
        size += frequency;
      }
      if (frequencies.size > 0) this.add(id, frequencies, own, size);
    }
  }

  private add(id: string, frequencies: Map<string, number>, own: number[], size: number): void {
    const place = this.ids.push(id) - 1;
    this.features.push(Int32Array.from(own));
    this.worths.push(Math.sqrt((USUAL_FEATURES + FEATURES_ADDED) / (size + FEATURES_ADDED)));
    for (const feature of own) this.featureCounts[feature]!++;
    for (const [term, frequency] of frequencies) {
      if (!this.holders.has(term)) this.holders.set(term, { places: [], frequencies: [] });
      const holders = this.holders.get(term)!;
      holders.places.push(place);
      holders.frequencies.push(frequency);
    }
  }

  private information(term: string): number {
    const isTop = this.ontology.lineage(PHENOTYPIC_ABNORMALITY).has(term);
    return isTop
      ? 0
      : Math.log((this.ids.length + 1) / Math.max(1, this.holders.get(term)?.places.length ?? 0));
  }

  /** By place: how much likelier the term is in the other diseases that have this one's features than in all. */
  private kinship(term: string): Float64Array {
    const ratios = new Float64Array(this.ids.length);
    const { places = [] } = this.holders.get(term) ?? {};
    if (places.length === 0) return ratios;
    const together = new Float64Array(this.featureCounts.length);
    const isHolder = new Uint8Array(this.ids.length);
    for (const place of places) {
      isHolder[place] = 1;
      for (const feature of this.features[place]!) together[feature]!++;
    }
    this.features.forEach((own, place) => {
      let sum = 0;
      for (const feature of own)
        sum += (together[feature]! - isHolder[place]!) / (this.featureCounts[feature]! + KINSHIP_SMOOTHING);
      ratios[place] = sum / (own.length + 1) / (places.length / this.ids.length);
    });
    return ratios;
  }

  /** Under 1 by how much it shares with the patient's other terms. */
  private weightAmong(term: string, terms: string[]): number {
    const lineage = [...this.ontology.lineage(term)];
    let overlap = 0;
    for (const other of terms.filter((each) => each !== term)) {
      const shared = lineage.filter((above) => this.ontology.lineage(other).has(above));
      overlap +=
        Math.max(0, ...shared.map((above) => this.information(above))) /
        Math.max(this.information(term), this.information(other));
    }
    return 1 / (1 + OVERLAP_COST * overlap);
  }

  private weighObserved(term: string, weight: number, found: DiseaseMatch[]): void {
    const own = this.information(term);
    if (own === 0) return;
    const ratios = new Float64Array(found.length);
    const shown = new Map<number, string>();
    const lineage = [...this.ontology.lineage(term)].sort(
      (a, b) => this.information(b) - this.information(a),
    );
    for (const shared of lineage) {
      const told = this.information(shared);
      const holders = told > 0 ? this.holders.get(shared) : undefined;
      const rarity = Math.exp(told - GENERALITY_COST * (own - told));
      holders?.places.forEach((place, at) => {
        ratios[place] = Math.max(
          ratios[place]!,
          rarity * holders.frequencies[at]! ** FREQUENCY_POWER * this.worths[place]!,
        );
        if (told >= SHOWN_SHARE * own && !shown.has(place)) shown.set(place, shared);
      });
    }
    const kinship = this.kinship(term);
    found.forEach(
      (match, place) =>
        (match.score += weight * Math.log1p(ratios[place]! + KINSHIP_WEIGHT * kinship[place]!)),
    );
    for (const [place, shared] of shown) found[place]!.matches.push({ term, shared });
  }

  private weighAbsent(term: string, weight: number, found: DiseaseMatch[]): void {
    const holders = this.holders.get(term);
    holders?.places.forEach((place, at) => {
      const frequency = holders.frequencies[at]!;
      found[place]!.score += weight * Math.log1p(-MOST_NOTICED * frequency);
      if (frequency >= SHOWN_FREQUENCY) found[place]!.conflicts.push(term);
    });
  }

  /** By the disease's id. Empty where the observed terms tell nothing. */
  match(observed: string[], absent: string[] = []): Map<string, DiseaseMatch> {
    const current = (ids: string[]) => [...new Set(ids.map((id) => this.ontology.term(id)?.id ?? id))];
    const seen = current(observed);
    const isImplied = (term: string) =>
      seen.some((other) => other !== term && this.ontology.lineage(other).has(term));
    const terms = seen.filter((term) => !isImplied(term) && this.information(term) > 0);
    if (terms.length === 0) return new Map();
    const found = this.ids.map((): DiseaseMatch => ({ score: 0, matches: [], conflicts: [] }));
    let most = 0;
    for (const term of terms) {
      const weight = this.weightAmong(term, terms);
      this.weighObserved(term, weight, found);
      most += weight * Math.log1p(Math.exp(this.information(term)));
    }
    const lacking = current(absent).filter((term) => !seen.includes(term) && !isImplied(term));
    // A long list of absent terms is a form that was filled in, and each line of it says less.
    for (const term of lacking) this.weighAbsent(term, ABSENCE_WEIGHT / Math.sqrt(lacking.length), found);
    for (const match of found) match.score /= most;
    return new Map(found.map((match, place) => [this.ids[place]!, match]));
  }
}
