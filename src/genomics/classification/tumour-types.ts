// Tumour types: the Disease Ontology's terms, and the diseases that CIViC names.
import type { FileSource } from '../decoding/lines.js';
import { Ontology, readObo, type OntologyTerm } from '../phenotype/ontology.js';
import type { CivicEvidence } from '../sources/tables/civic.js';

/** How the disease of some evidence stands to a sample's tumour. */
export type Relation = 'same' | 'wider' | 'narrower' | 'other';

export interface TumourType {
  /** Null for a disease of CIViC that the ontology lacks. */
  id: string | null;
  name: string;
}

type Disease = Pick<CivicEvidence, 'disease' | 'doid'>;

const CANCER = 'DOID:162';
const BLOOD_CANCER = 'DOID:2531';
const NEOPLASM = 'DOID:14566';

/** `doid.obo`, or a subset of it. A synonym that is only related may be another disease. */
export const readDiseaseOntology = (sources: FileSource[]): Promise<OntologyTerm[]> =>
  readObo(sources, { id: /^DOID:\d+/, synonyms: /" EXACT/, notOntology: 'knowledge:notOntology' });

/** As it is stored with a sample: the id outlasts a renaming of the term. */
export const printTumourType = ({ id, name }: TumourType): string => (id ? `${name} (${id})` : name);

function wordsOf(text: string): string[] {
  const american = text
    .toLowerCase()
    .replaceAll('tumour', 'tumor')
    .replaceAll('aem', 'em')
    .replaceAll('oeso', 'eso');
  return american.match(/[\p{L}\d]+\+?/gu) ?? [];
}

const foldName = (text: string) => wordsOf(text).join(' ');

/** Copies of CIViC that went through a spreadsheet have lost their ids' leading zeros. */
const numberOf = (id: string) => Number(/\d+/.exec(id)?.[0]);

export class TumourTypes {
  private readonly ontology: Ontology;
  private readonly byNumber = new Map<number, TumourType>();
  private readonly namesOf = new Map<TumourType, string[]>();
  /** Null where it is the synonym of several. */
  private readonly byName = new Map<string, TumourType | null>();
  private readonly withEvidence = new Set<TumourType>();

  constructor(terms: OntologyTerm[] = [], diseases: Disease[] = []) {
    this.ontology = new Ontology(terms);
    const types = terms.map((term) => ({ term, type: { id: term.id, name: term.name } }));
    for (const { term, type } of types) {
      this.namesOf.set(type, [term.name, ...term.synonyms].map(foldName));
      for (const id of term.formerIds) this.byNumber.set(numberOf(id), type);
      for (const name of new Set(term.synonyms.map(foldName)))
        this.byName.set(name, this.byName.has(name) ? null : type);
    }
    for (const { term, type } of types) {
      this.byNumber.set(numberOf(term.id), type);
      this.byName.set(foldName(term.name), type);
    }
    for (const disease of diseases) if (disease.disease) this.addDisease(disease);
  }

  private addDisease({ disease: name, doid }: Disease): void {
    const type = this.typeOf({ disease: name, doid }) ?? { id: doid && `DOID:${doid}`, name };
    if (doid) this.byNumber.set(numberOf(doid), type);
    if (!this.byName.get(foldName(name))) this.byName.set(foldName(name), type);
    this.namesOf.set(type, [...new Set(this.namesOf.get(type)).add(foldName(name))]);
    this.withEvidence.add(type);
  }

  private typeOf({ disease, doid }: Disease): TumourType | undefined {
    return (
      (doid ? this.byNumber.get(numberOf(doid)) : undefined) ??
      this.byName.get(foldName(disease)) ??
      undefined
    );
  }

  get hasOntology(): boolean {
    return !this.ontology.isEmpty;
  }

  get isEmpty(): boolean {
    return this.namesOf.size === 0;
  }

  /** By the id in it, or by a whole name. Nothing is guessed from a part of one. */
  resolve(text: string): TumourType | undefined {
    const doid = /\bDOID[:_ ]?(\d+)/i.exec(text)?.[1] ?? null;
    return this.typeOf({ disease: text.replace(/\(DOID.*/i, ''), doid });
  }

  /** Whether the ontology has the type, so that its wider ones are known. */
  isPlaced({ id }: TumourType): boolean {
    return id !== null && this.ontology.term(id) !== undefined;
  }

  private isUnder({ id }: TumourType, wider: string | null): boolean {
    return id !== null && wider !== null && this.ontology.lineage(id).has(wider);
  }

  relation(tumour: string | null, evidence: Disease): Relation {
    if (!tumour) return 'other';
    const own = this.resolve(tumour);
    const theirs = this.typeOf(evidence);
    if ((own !== undefined && own === theirs) || foldName(tumour) === foldName(evidence.disease))
      return 'same';
    if (!own || !theirs) return 'other';
    // CIViC's name for a tumour of any organ, which the ontology has no term for.
    const isSolid = this.isUnder(own, CANCER) && own.id !== CANCER && !this.isUnder(own, BLOOD_CANCER);
    if (this.isUnder(own, theirs.id) || (isSolid && foldName(theirs.name) === 'solid tumor')) return 'wider';
    return this.isUnder(theirs, own.id) ? 'narrower' : 'other';
  }

  /** The type that `text` names, then tumours with all its words in a name, the shortest first. */
  search(text: string): TumourType[] {
    const words = wordsOf(text);
    const named = this.resolve(text);
    const isWhole = this.ontology.term(NEOPLASM) !== undefined;
    const found = [...this.namesOf].flatMap(([type, names]) => {
      const fitting = names.filter((name) => words.every((word) => name.includes(word)));
      if (fitting.length === 0 || type === named) return [];
      const isTumour = this.withEvidence.has(type) || !isWhole || this.isUnder(type, NEOPLASM);
      return isTumour ? { type, length: Math.min(...fitting.map(({ length }) => length)) } : [];
    });
    const lacksEvidence = (type: TumourType) => Number(!this.withEvidence.has(type));
    found.sort((a, b) => lacksEvidence(a.type) - lacksEvidence(b.type) || a.length - b.length);
    return [...(named ? [named] : []), ...found.map(({ type }) => type)];
  }
}
