import type { CivicVariant } from '../sources/tables/civic.js';

/** Genes whose loss is a well-known driver of cancer. A model entered them from memory, and none was checked against a source. */
const SUPPRESSORS = new Set(
  `AMER1 APC ARID1A ARID1B ARID2 ASXL1 ATM ATRX AXIN1 B2M BAP1 BARD1 BCOR BMPR1A BRCA1 BRCA2 BRIP1 CASP8 CDC73 CDH1
  CDK12 CDKN1B CDKN2A CDKN2B CEBPA CHEK2 CIC CREBBP CYLD DAXX DICER1 DNMT3A EP300 FBXW7 FH FLCN FUBP1 GATA3 KDM5C KDM6A
  KEAP1 KMT2C KMT2D MAP2K4 MAP3K1 MEN1 MLH1 MSH2 MSH6 NF1 NF2 PALB2 PBRM1 PHF6 PIK3R1 PMS2 PRDM1 PTCH1 PTEN RAD51C
  RAD51D RB1 RNF43 RUNX1 SDHA SDHB SDHC SDHD SETD2 SMAD2 SMAD4 SMARCA4 SMARCB1 SOCS1 STAG2 STK11 SUFU TET2 TNFAIP3 TP53
  TSC1 TSC2 VHL WT1`.split(/\s+/),
);

/** One of the well-known ones, or a gene for whose loss of function CIViC has evidence. */
export function isSuppressor(symbol: string, variants: readonly CivicVariant[] = []): boolean {
  return (
    SUPPRESSORS.has(symbol) ||
    variants.some(
      ({ category, evidence }) =>
        category?.kind === 'loss_of_function' && evidence.some(({ isSupported }) => isSupported),
    )
  );
}
