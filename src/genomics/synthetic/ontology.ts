// An ontology in the form of HPO's files. Its ids lie above those that HPO has given out, and no name is a real sign.
import { PHENOTYPIC_ABNORMALITY } from '../phenotype/ontology.js';

export interface SyntheticTerm {
  id: string;
  name: string;
  parent: string;
}

export interface GenePhenotypes {
  symbol: string;
  inheritance: keyof typeof INHERITANCE_TERMS;
  terms: string[];
}

const INHERITANCE_TERMS = { dominant: 'HP:0000006', recessive: 'HP:0000007' };
const FIRST_ID = 9_000_001;

const words = (text: string) => text.split(' ');
const ORGANS = words(
  'adrenal aortic biliary bladder bone brain cardiac cochlear corneal dental gastric hair hepatic joint lens lung muscle nail nerve pancreatic renal retinal skin spinal thyroid',
);
const SIGNS = words(
  'atrophy calcification cyst dilatation dysplasia fibrosis hypertrophy hypoplasia inflammation oedema stenosis weakness',
);
const COURSES = words('acute bilateral chronic congenital episodic focal juvenile mild progressive severe');

/** Three levels: an organ, a sign in it, and the sign's course. */
export function syntheticTerms(): SyntheticTerm[] {
  const terms: SyntheticTerm[] = [];
  const add = (name: string, parent: string) => {
    const id = `HP:${FIRST_ID + terms.length}`;
    terms.push({ id, name: `Synthetic ${name}`, parent });
    return id;
  };
  for (const organ of ORGANS) {
    const ofOrgan = add(`${organ} abnormality`, PHENOTYPIC_ABNORMALITY);
    for (const sign of SIGNS) {
      const ofSign = add(`${organ} ${sign}`, ofOrgan);
      for (const course of COURSES) add(`${course} ${organ} ${sign}`, ofSign);
    }
  }
  return terms;
}

/** As `hp.obo`. */
export function formatObo(terms: readonly SyntheticTerm[]): string {
  return [
    'format-version: 1.2\ndata-version: synthetic\n',
    `[Term]\nid: ${PHENOTYPIC_ABNORMALITY}\nname: Phenotypic abnormality\n`,
    ...terms.map(({ id, name, parent }) => `[Term]\nid: ${id}\nname: ${name}\nis_a: ${parent}\n`),
  ].join('\n');
}

/** As `genes_to_phenotype.txt`. */
export function formatGenePhenotypes(genes: readonly GenePhenotypes[]): string {
  const rows = genes.flatMap(({ symbol, inheritance, terms }, index) =>
    [INHERITANCE_TERMS[inheritance], ...terms].map(
      (term) => `${FIRST_ID + index}\t${symbol}\t${term}\tSYNTHETIC:${index + 1}\n`,
    ),
  );
  return `ncbi_gene_id\tgene_symbol\thpo_id\tdisease_id\n${rows.join('')}`;
}
