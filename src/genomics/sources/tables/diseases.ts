import type { InheritanceMode } from '../../../core/contract/gene-diseases.js';
import type { FileSource } from '../../decoding/lines.js';
import { withTerms } from '../reader.js';
import type { GeneFacts } from './gene-facts.js';
import { readPublishedTable } from './published-table.js';

export interface Diseases {
  omim: string | null;
  inheritance: string | null;
  hpo?: string | null;
  hpo_diseases?: string | null;
  /** The same diseases one by one. */
  listed: ListedDisease[];
}

export interface ListedDisease {
  id: string;
  name: string | null;
  inheritance: InheritanceMode[];
}

/** Each mode with its HPO term and OMIM's words for it. */
const MODES = [
  { code: 'AD', term: 'HP:0000006', words: /autosomal dominant/i },
  { code: 'AR', term: 'HP:0000007', words: /autosomal recessive/i },
  { code: 'XLD', term: 'HP:0001423', words: /X-linked dominant/i },
  { code: 'XLR', term: 'HP:0001419', words: /X-linked recessive/i },
  { code: 'XL', term: 'HP:0001417', words: /X-linked(?! dominant| recessive)/i },
  { code: 'YL', term: 'HP:0001450', words: /Y-linked/i },
  { code: 'MT', term: 'HP:0001427', words: /mitochondrial/i },
] as const;

/** Of a code such as `AD`, or of words such as `Autosomal dominant inheritance`. */
export const modesIn = (text: string): InheritanceMode[] =>
  MODES.filter(({ code, words }) => code === text.toUpperCase() || words.test(text)).map(({ code }) => code);

export const isModeTerm = (id: string): boolean => MODES.some(({ term }) => term === id);

export const HPO_HEADINGS = {
  ncbi: ['ncbi_gene_id', 'entrez-gene-id', 'Gene-ID'],
  symbol: ['gene_symbol', 'entrez-gene-symbol', 'Gene-Name'],
  term: ['hpo_id', 'HPO-Term-ID'],
  disease: ['disease_id', 'disease-ID for link'],
  frequency: ['frequency', 'Frequency-HPO'],
};
/** "Excluded": the disease is known not to have this feature. */
const NEVER = /^(HP:0040285|0\/\d+|0%)$/;

/** Any of HPO's `genes_to_phenotype`, `phenotype_to_genes` and `genes_to_disease`, old or new; several add up. */
export async function readHpo(sources: FileSource[]): Promise<GeneFacts<Diseases>[]> {
  const genes = new Map<
    string,
    { symbol: string | null; terms: Set<string>; diseases: Map<string, Set<InheritanceMode>> }
  >();
  for (const source of sources) {
    await readPublishedTable(
      source,
      { title: 'HPO', headings: HPO_HEADINGS, required: ['ncbi', 'symbol'] },
      (cell) => {
        const ncbiId = cell('ncbi')?.replace('NCBIGene:', '');
        if (!ncbiId) return;
        let gene = genes.get(ncbiId);
        if (!gene)
          genes.set(ncbiId, (gene = { symbol: cell('symbol'), terms: new Set(), diseases: new Map() }));
        const term = cell('term');
        const disease = cell('disease');
        if (term && !NEVER.test(cell('frequency') ?? '')) gene.terms.add(term);
        if (!disease) return;
        const modes = gene.diseases.get(disease) ?? new Set();
        gene.diseases.set(disease, modes);
        const mode = MODES.find((each) => each.term === term);
        if (mode) modes.add(mode.code);
      },
    );
  }
  return [...genes].map(([ncbiId, { symbol, terms, diseases }]) => ({
    symbol,
    ncbiId,
    ensemblId: null,
    facts: {
      listed: [...diseases].map(([id, modes]) => ({ id, name: null, inheritance: [...modes] })),
      hpo: withTerms(null, [...terms].sort()),
      hpo_diseases: withTerms(null, [...diseases.keys()].sort()),
      omim: withTerms(
        null,
        [...diseases.keys()].sort().map((id) => /^OMIM:(\d+)/.exec(id)?.[1]),
      ),
      inheritance: withTerms(
        null,
        MODES.filter(({ term }) => terms.has(term)).map(({ code }) => code),
      ),
    },
  }));
}

const OMIM_HEADINGS = {
  symbol: ['Approved Gene Symbol', 'Approved Symbol'],
  ncbi: ['Entrez Gene ID'],
  ensembl: ['Ensembl Gene ID'],
  phenotypes: ['Phenotypes'],
};
/** `name, MIM number (mapping key), modes`. Names hold commas, and the number may be missing. */
const PHENOTYPE = /^(.*?)(?:, (\d{6}))? ?\([1-4]\)(?:, (.*))?$/;

/** OMIM's `genemap2.txt`. */
export async function readOmim(source: FileSource): Promise<GeneFacts<Diseases>[]> {
  const genes: GeneFacts<Diseases>[] = [];
  await readPublishedTable(
    source,
    { title: 'OMIM genemap2', headings: OMIM_HEADINGS, required: ['symbol', 'phenotypes'] },
    (cell) => {
      const phenotypes = cell('phenotypes')
        ?.split(/; */)
        .map((text) => PHENOTYPE.exec(text) ?? [text, text]);
      if (!phenotypes) return;
      const modes = phenotypes.map(([, , , words = '']) => words).join();
      genes.push({
        symbol: cell('symbol'),
        ncbiId: cell('ncbi'),
        ensemblId: cell('ensembl'),
        facts: {
          omim: withTerms(
            null,
            phenotypes.map(([, name, number]) => (number ? `${number} ${name}` : name)),
          ),
          inheritance: withTerms(null, modesIn(modes)),
          listed: phenotypes.map(([, name = '', number, words = '']) => ({
            id: `OMIM:${number ?? name}`,
            name,
            inheritance: modesIn(words),
          })),
        },
      });
    },
  );
  return genes;
}

const NAME_HEADINGS = { id: ['database_id'], name: ['disease_name'] };

/** The names in HPO's `phenotype.hpoa`, by OMIM or Orphanet id. */
export async function readDiseaseNames(sources: FileSource[]): Promise<Record<string, string>> {
  const names = new Map<string, string>();
  const layout = { title: 'HPO phenotype.hpoa', headings: NAME_HEADINGS, required: ['id', 'name'] as const };
  for (const source of sources)
    await readPublishedTable(source, layout, (cell) => {
      const id = cell('id');
      if (id && !names.has(id)) names.set(id, cell('name') ?? id);
    });
  return Object.fromEntries(names);
}
