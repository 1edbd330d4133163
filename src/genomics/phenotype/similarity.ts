import { PHENOTYPIC_ABNORMALITY, type Ontology } from './ontology.js';

export interface GeneMatch {
  /** From 0 to 1. */
  score: number;
  /** Each of the patient's terms that found a match, with the most specific term that it shares with the gene. */
  matches: { term: string; shared: string }[];
}

/** A shared term that tells less than this share of the patient's own is too general to show as a reason. */
const SHOWN_SHARE = 0.5;

/**
 * Resnik's similarity from a patient to genes. A term tells more the fewer genes have it or a term under it. Each of the
 * patient's terms is worth the most telling term that it shares with the gene, and their sum is taken over the most possible.
 */
export class PhenotypeMatcher<Gene> {
  private readonly genesByTerm = new Map<string, Gene[]>();
  private readonly geneCount: number;

  constructor(
    private readonly ontology: Ontology,
    termsByGene: Map<Gene, string[]>,
  ) {
    this.geneCount = termsByGene.size;
    for (const [gene, terms] of termsByGene) {
      const all = new Set<string>();
      for (const term of terms) for (const above of ontology.lineage(term)) all.add(above);
      for (const term of all) {
        if (!this.genesByTerm.has(term)) this.genesByTerm.set(term, []);
        this.genesByTerm.get(term)!.push(gene);
      }
    }
  }

  private information(term: string): number {
    const isTop = this.ontology.lineage(PHENOTYPIC_ABNORMALITY).has(term);
    return isTop ? 0 : Math.log((this.geneCount + 1) / Math.max(1, this.genesByTerm.get(term)?.length ?? 0));
  }

  /** A gene that shares nothing is left out. */
  match(given: string[]): Map<Gene, GeneMatch> {
    const terms = [...new Set(given.map((id) => this.ontology.term(id)?.id ?? id))];
    const most = terms.reduce((sum, term) => sum + this.information(term), 0);
    const found = new Map<Gene, GeneMatch>();
    for (const term of terms) {
      const matched = new Set<Gene>();
      const lineage = [...this.ontology.lineage(term)].sort(
        (a, b) => this.information(b) - this.information(a),
      );
      for (const shared of lineage) {
        const worth = this.information(shared);
        for (const gene of worth > 0 ? (this.genesByTerm.get(shared) ?? []) : []) {
          if (matched.has(gene)) continue;
          matched.add(gene);
          const match = found.get(gene) ?? { score: 0, matches: [] };
          match.score += worth / most;
          if (worth >= SHOWN_SHARE * this.information(term)) match.matches.push({ term, shared });
          found.set(gene, match);
        }
      }
    }
    return found;
  }
}
