import type { FileSource } from '../../decoding/lines.js';
import { withTerms } from '../reader.js';
import type { GeneFacts } from './gene-facts.js';
import { readPublishedTable } from './published-table.js';

export interface Diseases {
  omim: string | null;
  inheritance: string | null;
  hpo?: string | null;
  hpo_diseases?: string | null;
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
];

const HPO_HEADINGS = {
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
  const genes = new Map<string, { symbol: string | null; terms: Set<string>; diseases: Set<string> }>();
  for (const source of sources) {
    await readPublishedTable(
      source,
      { title: 'HPO', headings: HPO_HEADINGS, required: ['ncbi', 'symbol'] },
      (cell) => {
        const ncbiId = cell('ncbi')?.replace('NCBIGene:', '');
        if (!ncbiId) return;
        let gene = genes.get(ncbiId);
        if (!gene)
          genes.set(ncbiId, (gene = { symbol: cell('symbol'), terms: new Set(), diseases: new Set() }));
        const term = cell('term');
        const disease = cell('disease');
        if (term && !NEVER.test(cell('frequency') ?? '')) gene.terms.add(term);
        if (disease) gene.diseases.add(disease);
      },
    );
  }
  return [...genes].map(([ncbiId, { symbol, terms, diseases }]) => ({
    symbol,
    ncbiId,
    ensemblId: null,
    facts: {
      hpo: withTerms(null, [...terms].sort()),
      hpo_diseases: withTerms(null, [...diseases].sort()),
      omim: withTerms(
        null,
        [...diseases].sort().map((id) => /^OMIM:(\d+)/.exec(id)?.[1]),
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
          inheritance: withTerms(
            null,
            MODES.filter(({ words }) => words.test(modes)).map(({ code }) => code),
          ),
        },
      });
    },
  );
  return genes;
}
