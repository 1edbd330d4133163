// Which of the ACMG's genes lie outside a sample's referral.
import { SECONDARY_GENES } from '../../../genomics/secondary/list.js';
import { genesNamedIn, genesOfFields } from '../../../genomics/secondary/referral.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { familialVariantsOf } from '../../laboratory/samples/pedigree.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { examinedGenes, type ExaminedGenes } from '../../results/coverage/examined-genes.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { questionsOf } from '../cascade/answers.js';
import { loadOntology, loadSampleTerms } from '../phenotypes/hpo.js';

/** Every gene of a smaller test was chosen for its purpose. A clinical exome has some 12 million bases. */
const LEAST_BROAD_BASES = 3_000_000;

export interface SecondaryScope {
  genes: string[];
  /** The genes that the referral names, among other words of its own. */
  named: string[];
  /** With those, the genes of its gene list, or the ACMG's genes that its panel or its words concern. */
  asked: string[];
  /** What says that the others belong to the referral. `nothing` is no more than a guess. */
  basis: 'list' | 'panel' | 'words' | 'nothing';
}

type Reader = Pick<Services, 'config' | 'db' | 'storage'>;

async function listedGenes(services: Reader, result: AnalysedSample): Promise<ExaminedGenes> {
  const review = await services.db
    .selectFrom('reviews')
    .select('gene_lists')
    .where('sample_id', '=', result.sample.id)
    .executeTakeFirst();
  const listed = review ? fromJson(review.gene_lists).flatMap(({ genes }) => genes) : [];
  return examinedGenes(
    services,
    result,
    listed.length > 0 ? listed : fromJson(result.analysis.panel_settings).gene_list,
  );
}

async function referralText({ config, db }: Reader, { sample }: AnalysedSample): Promise<string> {
  const { diagnosis, clinical_status, extra_info } = patientOf(sample);
  const phenotypes = await loadSampleTerms(db, sample.id, await loadOntology(config.home));
  const observed = phenotypes.flatMap(({ name, terms, isAbsent }) =>
    isAbsent ? [] : [name, ...terms.map((term) => term.name)],
  );
  return [diagnosis, clinical_status, extra_info, ...observed, ...familialVariantsOf(sample)].join(' ; ');
}

/** A referral may name one by its position alone. */
async function familialGenes(services: Reader, { sample }: AnalysedSample): Promise<string[]> {
  const texts = familialVariantsOf(sample);
  const questions = texts.length > 0 ? await questionsOf(services, sample, texts) : [];
  return questions.flatMap((each) =>
    'alleles' in each ? each.alleles.flatMap(({ gene }) => gene ?? []) : [],
  );
}

/** No call of a tumour is secondary by its gene. */
export async function secondaryScope(services: Reader, result: AnalysedSample): Promise<SecondaryScope> {
  if (result.sample.type_vc === 'somat') return { genes: [], named: [], asked: [], basis: 'panel' };
  const text = await referralText(services, result);
  const named = [...genesNamedIn(text), ...(await familialGenes(services, result))];
  const scope = (related: Iterable<string>, basis: SecondaryScope['basis']) => {
    const asked = [...new Set([...named, ...related])];
    return { genes: SECONDARY_GENES.filter((gene) => !asked.includes(gene)), named, asked, basis };
  };
  const listed = await listedGenes(services, result);
  if (listed) return scope(listed.symbols, 'list');
  const { target_territory } = fromJson(result.analysis.qc_summary);
  if (target_territory !== null && target_territory < LEAST_BROAD_BASES)
    return scope(SECONDARY_GENES, 'panel');
  const related = genesOfFields(text);
  return scope(related ?? [], related ? 'words' : 'nothing');
}

/** The listed genes that only a guess from the referral's words keeps from being secondary. */
export const guessedGenes = ({ named, asked, basis }: SecondaryScope): string[] =>
  basis === 'words' ? SECONDARY_GENES.filter((gene) => asked.includes(gene) && !named.includes(gene)) : [];

export const seemsSecondary = (gene: string | null, { genes, basis }: SecondaryScope): boolean =>
  basis !== 'nothing' && genes.includes(gene ?? '');
