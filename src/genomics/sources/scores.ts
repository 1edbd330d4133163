import type { SourceKind } from '../../core/analysis/reference.js';
import { matchHeadings } from '../decoding/headers.js';
import { numberOrNull } from '../formats/vcf/record.js';
import { withoutVersion } from '../genes/transcript.js';
import { hasInfo, higher, info, rsIds, withTerms, type SourceReader } from './reader.js';

/** A table with one score. Where several transcripts have a line each, the most damaging score stands. */
function scoreTable(column: 'revel' | 'cadd' | 'alphamissense', names: string[]): SourceReader {
  return {
    isExhaustive: true,
    open({ format, headings }) {
      const { score } = matchHeadings(headings, { score: names });
      if (format !== 'table' || score === undefined) return undefined;
      return ({ row }, { cells }) => void (row[column] = higher(row[column], numberOrNull(cells[score])));
    },
  };
}

export const REVEL = scoreTable('revel', ['REVEL']);
export const CADD = scoreTable('cadd', ['PHRED']);
export const ALPHAMISSENSE = scoreTable('alphamissense', ['am_pathogenicity']);

/** `SpliceAI=ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL|...`, once for each allele and gene. */
export const SPLICEAI: SourceReader = {
  isExhaustive: true,
  open(layout) {
    if (!hasInfo(layout, 'SpliceAI')) return undefined;
    return ({ row }, hit) => {
      const alt = hit.cells[4]!.split(',')[hit.altIndex];
      for (const entry of info(hit, 'SpliceAI')?.split(',') ?? []) {
        const [allele, , ...scores] = entry.split('|');
        if (allele === alt) row.spliceai = scores.slice(0, 4).map(numberOrNull).reduce(higher, row.spliceai);
      }
    };
  },
};

const DBNSFP_HEADINGS = {
  transcripts: ['Ensembl_transcriptid'],
  siftScore: ['SIFT_score'],
  siftCall: ['SIFT_pred'],
  polyphenScore: ['Polyphen2_HVAR_score'],
  polyphenCall: ['Polyphen2_HVAR_pred'],
  revel: ['REVEL_score'],
  cadd: ['CADD_phred'],
  alphamissense: ['AlphaMissense_score'],
  rsId: ['rs_dbSNP'],
};
type DbnsfpField = keyof typeof DBNSFP_HEADINGS;

/** dbNSFP lists a value for each transcript. The main transcript's is taken if it has one, else the most damaging. */
export const DBNSFP: SourceReader = {
  isExhaustive: true,
  // Its CADD covers only coding substitutions, so it does not stand for that source.
  standsFor({ headings }) {
    const places = matchHeadings(headings, DBNSFP_HEADINGS);
    return (['revel', 'alphamissense'] satisfies SourceKind[]).filter((kind) => places[kind] !== undefined);
  },
  open({ format, headings }) {
    const places = matchHeadings(headings, DBNSFP_HEADINGS);
    if (format !== 'table' || (places.siftScore ?? places.revel ?? places.alphamissense) === undefined)
      return undefined;
    return ({ row, effects }, { cells }) => {
      const values = (field: DbnsfpField) => cells[places[field] ?? -1]?.split(';') ?? [];
      const main = effects[0]?.placed.transcript;
      const ids = [main?.id, main?.twinId].map((id) => id && withoutVersion(id));
      const own = values('transcripts').findIndex((id) => ids.includes(withoutVersion(id)));
      const choose = (field: DbnsfpField, sign: 1 | -1, known: number | null) => {
        const scores = values(field).map(numberOrNull);
        if (scores[own] != null) return { at: own, score: scores[own] };
        const worst = scores.map((score) => score && score * sign).reduce(higher, null);
        return known !== null || worst === null
          ? undefined
          : { at: scores.indexOf(worst * sign), score: Math.abs(worst) };
      };
      const sift = choose('siftScore', -1, row.sift_score);
      if (sift) {
        row.sift_score = sift.score;
        row.sift_pred = values('siftCall')[sift.at] ?? null;
      }
      const polyphen = choose('polyphenScore', 1, row.polyphen_score);
      if (polyphen) {
        row.polyphen_score = polyphen.score;
        row.polyphen_pred = values('polyphenCall')[polyphen.at] ?? null;
      }
      for (const column of ['revel', 'cadd', 'alphamissense'] as const)
        row[column] = choose(column, 1, row[column])?.score ?? row[column];
      row.dbsnp = withTerms(row.dbsnp, rsIds(values('rsId').join()));
    };
  },
};
