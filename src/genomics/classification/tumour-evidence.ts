// CIViC's evidence for a finding, as it bears on one tumour.
import type { Annotation } from '../../core/variants/variant.js';
import type { Transcript } from '../genes/transcript.js';
import type { OntologyTerm } from '../phenotype/ontology.js';
import { isFusion, type VariantClass } from '../sources/tables/civic-names.js';
import {
  printEvidence,
  type CivicEvidence,
  type CivicGenes,
  type CivicVariant,
} from '../sources/tables/civic.js';
import { TumourTypes, type Relation } from './tumour-types.js';

export type EvidenceRow = Pick<Annotation, 'civic' | 'civic_variants'> & { biomarker?: string | null };

export interface Applied extends CivicEvidence {
  /** What CIViC files it under. Null where the loaded release no longer has it. */
  variant: CivicVariant | null;
  relation: Relation;
  /** False where the finding only may be of the variant's class. */
  isSure: boolean;
}

/** CIViC's names for what `biomarker` says. */
const MEASUREMENTS: Record<string, RegExp | undefined> = {
  tmb_high: /^(TMB|tumou?r mutation(al)? burden)[ -]H(igh)?$/i,
  msi_high: /^(MSI|microsatellite instability)[ -]H(igh)?$/i,
};

/** The classes of which a finding lacks only proof that it drives the tumour. */
const takesAnyDriver = (category: VariantClass | null) =>
  category?.kind === 'mutation'
    ? !category.domain
    : category?.kind === 'loss_of_function' ||
      category?.kind === 'amplification' ||
      category?.kind === 'exon';

/** What the sources know of tumours, whatever the sample. */
export class Knowledge {
  readonly types: TumourTypes;
  private readonly byName = new Map<string, CivicVariant>();
  private readonly byGene: Map<string | null, CivicVariant[]>;

  constructor(
    /** Undefined where it is not loaded. */
    readonly civic?: CivicGenes,
    terms?: OntologyTerm[],
  ) {
    this.byGene = new Map(civic?.map(({ symbol, facts }) => [symbol, facts]));
    const variants = civic?.flatMap(({ facts }) => facts) ?? [];
    for (const variant of variants)
      this.byName.set(variant.fullName.replaceAll('&', 'and').toUpperCase(), variant);
    const diseases = new Map(
      variants.flatMap(({ evidence }) => evidence).map((each) => [each.disease, each]),
    );
    this.types = new TumourTypes(terms, [...diseases.values()]);
  }

  variantsOf(gene: string | null): CivicVariant[] {
    return this.byGene.get(gene) ?? [];
  }

  /** `isDriver` is a reviewer's word, which makes a possible member of "any mutation" a sure one. */
  matchesOf(row: EvidenceRow, isDriver = false): { variant: CivicVariant; isSure: boolean }[] {
    const measurement = MEASUREMENTS[row.biomarker ?? ''];
    if (measurement)
      return [...this.byName].flatMap(([name, variant]) =>
        measurement.test(name) ? { variant, isSure: true } : [],
      );
    return (row.civic_variants?.split('&') ?? []).flatMap((term) => {
      const variant = this.byName.get(term.replace(/\?$/, '').toUpperCase());
      return variant
        ? { variant, isSure: !term.endsWith('?') || (isDriver && takesAnyDriver(variant.category)) }
        : [];
    });
  }
}

export interface Tumour {
  type: string | null;
  knowledge: Knowledge;
  /** Undefined for one that the reference no longer has. */
  transcriptOf?(id: string): Transcript | undefined;
}

/** The reverse of `printEvidence`, as far as the text tells. */
function parseEvidence(text: string): CivicEvidence {
  const [, level = '', type = '', claim = '', therapies = ''] =
    /^(\w): (\w*),? ?(.*?)(?: \((.*)\))?$/.exec(text) ?? [];
  const [, significance = '', disease = claim] = /^(.*?), (.*)$/.exec(claim) ?? [];
  const unknown = { ids: [], pubmedIds: [], doid: null, interaction: '', needs: [] };
  return { ...unknown, level, type, significance, disease, therapies, isSupported: true };
}

/** All that CIViC has for the finding. What its result stored stays, though the loaded release may have dropped it. */
export function evidenceFor(row: EvidenceRow, { type, knowledge }: Tumour, isDriver = false): Applied[] {
  const loaded = knowledge
    .matchesOf(row, isDriver)
    .flatMap(({ variant, isSure }) => variant.evidence.map((evidence) => ({ ...evidence, variant, isSure })));
  const texts = new Set(loaded.filter(({ isSupported }) => isSupported).map(printEvidence));
  const stored = (row.civic?.split('&') ?? [])
    .filter((text) => !texts.has(text))
    .map((text) => ({ ...parseEvidence(text), variant: null, isSure: true }));
  return [...loaded, ...stored].map((each) => ({ ...each, relation: knowledge.types.relation(type, each) }));
}

/** A narrower type inherits a wider one's evidence, and never the reverse. */
export const isOfThisTumour = ({ relation }: Pick<Applied, 'relation'>): boolean =>
  relation === 'same' || relation === 'wider';

/** No fusion is looked for here, so evidence that needs one and nothing else can be neither confirmed nor ruled out. */
export const needsOnlyFusion = ({ needs }: CivicEvidence): boolean =>
  needs.every((group) => group.some((name) => isFusion(name) && !name.startsWith('NOT ')));

/** Whether it speaks for the finding, whatever else the tumour has. */
export const counts = (each: Applied): boolean => each.isSupported && each.isSure && needsOnlyFusion(each);

export const printNeeds = (needs: string[][]): string => needs.map((group) => group.join(' / ')).join(' + ');
