import type { HpoTerm } from '../../core/contract/phenotypes.js';
import { InputError } from '../../core/errors.js';
import type { MessageKey } from '../../core/i18n/translate.js';
import { readLines, type FileSource } from '../decoding/lines.js';

export interface OntologyTerm extends HpoTerm {
  parents: string[];
  /** The ids of the terms that were merged into it or that it replaces. */
  formerIds: string[];
}

/** Only what lies under it describes a patient. Modes of inheritance and frequencies do not. */
export const PHENOTYPIC_ABNORMALITY = 'HP:0000118';

export interface OboKind {
  /** Matches the start of a line's value where that is a term's id. */
  id: RegExp;
  /** Which synonyms to keep, by their lines. */
  synonyms: RegExp;
  notOntology: MessageKey;
}

/** `hp.obo`. */
export const readOntology = (sources: FileSource[]): Promise<OntologyTerm[]> =>
  readObo(sources, { id: /^HP:\d{7}/, synonyms: /./, notOntology: 'review:phenotype.notOntology' });

export async function readObo(sources: FileSource[], kind: OboKind): Promise<OntologyTerm[]> {
  const terms = new Map<string, OntologyTerm>();
  const replaced: [old: string, by: string][] = [];
  for (const source of sources) {
    let term: OntologyTerm | undefined;
    for await (const { lines } of readLines(source)) {
      for (const line of lines) {
        if (line.startsWith('[')) term = undefined;
        const [, tag, value = ''] = /^(\w+): (.*)/.exec(line) ?? [];
        const id = kind.id.exec(value)?.[0];
        if (tag === 'id' && id)
          terms.set(id, (term = { id, name: id, synonyms: [], parents: [], formerIds: [] }));
        if (!term) continue;
        if (tag === 'name') term.name = value.trim();
        if (tag === 'synonym' && kind.synonyms.test(value))
          term.synonyms.push(/^"((?:[^"\\]|\\.)*)"/.exec(value)?.[1] ?? value);
        if (tag === 'is_obsolete' && value.startsWith('true')) terms.delete(term.id);
        if (tag === 'is_a' && id) term.parents.push(id);
        if (tag === 'alt_id' && id) term.formerIds.push(id);
        if (tag === 'replaced_by' && id) replaced.push([term.id, id]);
      }
    }
    if (terms.size === 0) throw new InputError(kind.notOntology, { file: source.name });
  }
  for (const [old, by] of replaced) terms.get(by)?.formerIds.push(old);
  return [...terms.values()];
}

/** Releases of HPO's files drift apart, so any id is taken: one that the ontology lacks is a term with no parents. */
export class Ontology {
  private readonly byId = new Map<string, OntologyTerm>();
  private readonly lineages = new Map<string, Set<string>>();

  constructor(private readonly terms: OntologyTerm[]) {
    for (const term of terms) for (const id of term.formerIds) this.byId.set(id, term);
    for (const term of terms) this.byId.set(term.id, term);
  }

  get isEmpty(): boolean {
    return this.terms.length === 0;
  }

  term(id: string): OntologyTerm | undefined {
    return this.byId.get(id);
  }

  /** The term itself and all above it, by their current ids. */
  lineage(given: string): Set<string> {
    const { id = given, parents = [] } = this.term(given) ?? {};
    let lineage = this.lineages.get(id);
    if (!lineage) {
      this.lineages.set(id, (lineage = new Set([id])));
      for (const parent of parents) for (const above of this.lineage(parent)) lineage.add(above);
    }
    return lineage;
  }

  /** The term whose name, or failing that whose synonym, is exactly this. */
  named(text: string): OntologyTerm | undefined {
    const isIt = (name: string) => name.length === text.length && name.toLowerCase() === text.toLowerCase();
    return (
      this.terms.find(({ name }) => isIt(name)) ?? this.terms.find(({ synonyms }) => synonyms.some(isIt))
    );
  }

  /** By id, or by all the words of `text` in a name or synonym. The shortest name comes first, as the most general. */
  search(text: string): OntologyTerm[] {
    // A term is printed as "Seizure (HP:0001250)", and so pasted.
    const number = (/^(?:hp[:_]?)?(\d{1,7})$/i.exec(text) ?? /^[^:]*\(hp:(\d{7})\)$/i.exec(text))?.[1];
    const byId = number && this.term(`HP:${number.padStart(7, '0')}`);
    if (byId) return [byId];
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (name: string) =>
      words.length > 0 && words.every((word) => name.toLowerCase().includes(word));
    return this.terms
      .flatMap((term) => {
        const lengths = [term.name, ...term.synonyms].filter(fits).map(({ length }) => length);
        return lengths.length > 0 ? { term, length: Math.min(...lengths) + (fits(term.name) ? 0 : 0.5) } : [];
      })
      .sort((a, b) => a.length - b.length)
      .map(({ term }) => term);
  }
}
