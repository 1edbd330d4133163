import { POSITIVE_BIOMARKERS } from '../analysis/biomarkers.js';
import { INHERITANCE_MODELS } from '../variants/inheritance.js';
import { SPLICE_TERMS } from './vocabulary.js';

/** The specification's criteria. */
export const CLINICAL_CRITERIA = ['omim', 'hgmd_dm', 'clinvar', 'pathogenic', 'significant'] as const;

/** These let a variant past other limits. They hold only on evidence, so a source that is not loaded does not open the gate. */
export const RESCUES = ['known_pathogenic', 'frequency_exception'] as const;
export type Rescue = (typeof RESCUES)[number];

export const FAMILY_CRITERIA = [...INHERITANCE_MODELS, 'compound_het'] as const;

/** What a variant may do to its gene. `predicted_splicing` holds only on evidence, as a rescue does. */
const EFFECT_CRITERIA = ['functional', 'predicted_splicing'] as const;

/** SpliceAI's own cutoff for high recall. */
export const SPLICING_SCORE = 0.2;

/** What a result was annotated with. */
export interface ResultContents {
  isInstalled(source: string): boolean;
  isStored(column: string): boolean;
  /** A tumour's variants are classed by tier. */
  isTumour?: boolean;
}
export const FULLY_ANNOTATED: ResultContents = { isInstalled: () => true, isStored: () => true };

/** What can follow `is`. Each is labelled by `review:criterion.<name>`. */
export const CRITERIA = [...CLINICAL_CRITERIA, ...FAMILY_CRITERIA, ...RESCUES, ...EFFECT_CRITERIA] as const;
export type Criterion = (typeof CRITERIA)[number];

export const isRescue = (criterion: Criterion): criterion is Rescue => RESCUES.includes(criterion as Rescue);

/** A source that is not loaded makes these false, and not unknown. */
export const needsEvidence = (criterion: Criterion): boolean =>
  isRescue(criterion) || criterion === 'predicted_splicing';

/** Common, yet possibly pathogenic: ClinGen's exceptions to BA1 (Ghosh et al. 2018). */
export const FREQUENCY_EXCEPTIONS = [
  ['ACAD9', 'c.-44_-41dup'],
  ['ACADS', 'c.511C>T'],
  ['BTD', 'c.1330G>C'],
  // The same change, p.Asp444His, on the transcript that MANE later chose.
  ['BTD', 'c.1270G>C'],
  ['GJB2', 'c.109G>A'],
  ['HFE', 'c.187C>G'],
  ['HFE', 'c.845G>A'],
  ['MEFV', 'c.1105C>T'],
  ['MEFV', 'c.1223G>A'],
  ['PIBF1', 'c.1214G>A'],
] as const;

const CLINVAR = 'clinvar in (Pathogenic, Likely_pathogenic)';
const BY_PANEL = 'panel_class in (Pathogenic, Likely_pathogenic)';
const CLINVAR_SIGNIFICANT =
  'clinvar in (Pathogenic, Likely_pathogenic, risk_factor, Established_risk_allele, Likely_risk_allele, drug_response)' +
  ' or clinvar_CLNSIGCONF ~ "pathogenic(" or clinvar_ONC in (Oncogenic, Likely_oncogenic)' +
  ' or clinvar_SCI in (Tier_I_-_Strong, Tier_II_-_Potential)';

/**
 * A criterion in the plain language. Few sites have HGMD, CIViC or SpliceAI, and an unknown alternative would keep every
 * variant, so a criterion of several sources reads those only where they are installed.
 */
export function definitionOf(
  criterion: Criterion,
  { isInstalled, isStored, isTumour }: ResultContents,
): string {
  const orWith = (source: string, text: string) => (isInstalled(source) ? ` or ${text}` : '');
  const orBiomarker =
    isTumour && isStored('biomarker') ? ` or biomarker in (${POSITIVE_BIOMARKERS.join(', ')})` : '';
  switch (criterion) {
    case 'omim':
      return 'has omim';
    case 'hgmd_dm':
      return 'hgmd_effect = DM';
    case 'clinvar':
      return CLINVAR;
    case 'pathogenic':
    case 'known_pathogenic':
      return (
        `${CLINVAR} or xMD >= CLASS4_LIKELYPATHOGINIC` +
        (isTumour ? ' or xMD_relevance <= 2' : '') +
        orBiomarker +
        orWith('expert_panels', BY_PANEL) +
        orWith('hgmd', 'hgmd_effect = DM') +
        orWith('repeats', 'repeat_verdict in (pathogenic, carrier)')
      );
    case 'significant':
      return (
        `${CLINVAR_SIGNIFICANT} or xMD >= CLASS4_LIKELYPATHOGINIC or xMD_relevance <= 2` +
        orBiomarker +
        orWith('expert_panels', BY_PANEL) +
        orWith('hgmd', 'hgmd_effect in (DM, "DM?", DFP)') +
        orWith('repeats', 'repeat_verdict in (pathogenic, carrier, uncertain, intermediate)') +
        orWith('civic', 'civic_level in (A, B, C, D)') +
        (isTumour ? orWith('cancer_hotspots', 'has cancer_hotspot') : '')
      );
    case 'frequency_exception':
      // The language cannot count submissions: the server also asks that the pathogenic ones outnumber the benign.
      return [
        ...FREQUENCY_EXCEPTIONS.map(([gene, cdna]) => `(cdna = "${cdna}" and gene = ${gene})`),
        'clinvar_CLNSIGCONF ~ pathogenic',
      ].join(' or ');
    case 'functional':
      return (
        `worst_impact >= MODERATE or func in (${SPLICE_TERMS.join(', ')}) or ` +
        (isStored('small_rna') ? 'has small_rna' : 'local = noncoding_exon') +
        orWith('spliceai', 'is predicted_splicing')
      );
    case 'predicted_splicing':
      return `spliceai >= ${SPLICING_SCORE}`;
    case 'compound_het':
      return 'has compound_het';
    default:
      return `models = ${criterion} or possible_models = ${criterion}`;
  }
}
