// The ACMG's genes for secondary findings (Miller et al. 2022 and 2023; Lee et al. 2025).

export const SECONDARY_LIST = 'ACMG SF v3.3';

/** Which of a gene's pathogenic variants are reported. `two_alleles` includes a male's only copy of X. */
export type SecondaryRule = 'any' | 'two_alleles' | 'truncating' | 'c282y';

const byWords = (text: string) => text.trim().split(/\s+/);

/** Each condition is named by `secondary:condition.<name>`. */
const GENES_BY_CONDITION = {
  adenomatous_polyposis: 'APC MUTYH',
  breast_cancer: 'BRCA1 BRCA2 PALB2',
  endocrine_neoplasia: 'MEN1 RET',
  juvenile_polyposis: 'BMPR1A SMAD4',
  li_fraumeni: 'TP53',
  lynch: 'MLH1 MSH2 MSH6 PMS2',
  paraganglioma: 'MAX SDHAF2 SDHB SDHC SDHD TMEM127',
  peutz_jeghers: 'STK11',
  pten_hamartoma: 'PTEN',
  retinoblastoma: 'RB1',
  schwannomatosis: 'NF2',
  tuberous_sclerosis: 'TSC1 TSC2',
  von_hippel_lindau: 'VHL',
  wilms: 'WT1',
  aortopathy: 'ACTA2 FBN1 MYH11 SMAD3 TGFBR1 TGFBR2',
  arrhythmia: 'CALM1 CALM2 CALM3 CASQ2 KCNH2 KCNQ1 RYR2 SCN5A TRDN',
  cardiomyopathy: `ACTC1 BAG3 DES DSC2 DSG2 DSP FLNC LMNA MYBPC3 MYH7 MYL2 MYL3 PKP2 PLN PRKAG2 RBM20 SCN5A TMEM43
    TNNC1 TNNI3 TNNT2 TPM1 TTN`,
  hypercholesterolaemia: 'APOB LDLR PCSK9',
  vascular_ehlers_danlos: 'COL3A1',
  adrenoleukodystrophy: 'ABCD1',
  amyloidosis: 'TTR',
  biotinidase_deficiency: 'BTD',
  fabry: 'GLA',
  haemochromatosis: 'HFE',
  malignant_hyperthermia: 'CACNA1S RYR1',
  mody: 'HNF1A',
  otc_deficiency: 'OTC',
  pompe: 'GAA',
  retinopathy: 'RPE65',
  telangiectasia: 'ACVRL1 ENG SMAD4',
  wilson: 'ATP7B',
  xanthomatosis: 'CYP27A1',
};
export type SecondaryCondition = keyof typeof GENES_BY_CONDITION;

const CONDITIONS = Object.keys(GENES_BY_CONDITION) as SecondaryCondition[];

export const genesOfCondition = (condition: SecondaryCondition): string[] =>
  byWords(GENES_BY_CONDITION[condition]);

export const SECONDARY_GENES = [...new Set(CONDITIONS.flatMap(genesOfCondition))].sort();

export const conditionsOf = (gene: string): SecondaryCondition[] =>
  CONDITIONS.filter((condition) => genesOfCondition(condition).includes(gene));

const RECESSIVE = byWords('ABCD1 ATP7B BTD CASQ2 CYP27A1 GAA MUTYH RPE65');

export function ruleOf(gene: string): SecondaryRule {
  if (gene === 'HFE') return 'c282y';
  if (gene === 'TTN') return 'truncating';
  return RECESSIVE.includes(gene) ? 'two_alleles' : 'any';
}

/** Their listed disease comes from an altered protein, so a new truncating variant is not expected to cause it. Model-entered. */
export const NOT_BY_LOSS =
  byWords(`ACTA2 ACTC1 APOB CACNA1S CALM1 CALM2 CALM3 HFE MYH7 MYH11 MYL2 MYL3 PCSK9 PRKAG2 RET RYR1
  RYR2 TMEM43 TNNC1 TNNI3 TNNT2 TPM1 TTR`);
