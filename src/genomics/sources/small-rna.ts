import type { Transcript } from '../genes/transcript.js';
import { withTerms, type Annotated } from './reader.js';

/** As RefSeq, Ensembl and GENCODE call them. RefSeq gives a microRNA's precursor as `primary_transcript`. */
const BIOTYPES =
  /^(Mt_)?(t|r|sn|sno|sca|sc|mi|Y_|vault_?|SRP_|telomerase_|RNase_MRP_|RNase_P_|guide_)RNA$|^(ribozyme|primary_transcript)$/i;
/** For files that state no type, and for RMRP and TERC, which some class as long RNAs. */
const SYMBOLS = /^(MT-T[A-Z]\d?|MT-RNR\d|RNU\d+(ATAC|[A-Z])?(-\d+)?|SNORD[\dA-Z-]+|RMRP|RPPH1|TERC)$/i;

const isSmallRna = ({ cds, biotype, gene }: Transcript) =>
  cds === null && (BIOTYPES.test(biotype) || SYMBOLS.test(gene.symbol));

/** Any base of such an RNA may matter, though by its consequence the change is only a modifier. */
export function fillSmallRna({ row, effects }: Annotated): void {
  for (const { columns, placed } of effects)
    if (columns.exon !== null && isSmallRna(placed.transcript))
      row.small_rna = withTerms(row.small_rna, [columns.gene]);
}
