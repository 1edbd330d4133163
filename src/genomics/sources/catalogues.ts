import { hasInfo, info, rsIds, warn, withTerms, type SourceReader } from './reader.js';

export const DBSNP: SourceReader = {
  isExhaustive: true,
  open({ format, sample }) {
    if (format !== 'vcf' || !sample.some((line) => rsIds(line.split('\t')[2]).length > 0)) return undefined;
    return ({ row }, { cells }) => void (row.dbsnp = withTerms(row.dbsnp, rsIds(cells[2])));
  },
};

/** HGMD's classes from the strongest claim. `DM?` is a class of its own, not `DM`. */
const HGMD_CLASSES = ['DM', 'DM?', 'DFP', 'DP', 'FP', 'R'];

function strength(name: string | null): number {
  const rank = HGMD_CLASSES.indexOf(name ?? '');
  return name === null ? -Infinity : -(rank < 0 ? HGMD_CLASSES.length : rank);
}

export const HGMD: SourceReader = {
  isExhaustive: false,
  open(layout) {
    if (!hasInfo(layout, 'CLASS')) return undefined;
    return ({ row }, hit) => {
      const effect = info(hit, 'CLASS');
      if (strength(effect) > strength(row.hgmd_effect)) row.hgmd_effect = effect;
      row.hgmd_acc = withTerms(row.hgmd_acc, [
        info(hit, 'ACC') ?? (hit.cells[2] === '.' ? null : hit.cells[2]),
      ]);
      row.hgmd_phenotype = withTerms(row.hgmd_phenotype, [
        info(hit, 'PHEN')?.replaceAll('"', '').replaceAll('_', ' '),
      ]);
      if (info(hit, 'MUT') === 'REF') warn(row, 'hgmd_reference_allele');
    };
  },
};
