import { hasInfo, higher, info, withTerms, type Hit, type SourceReader } from './reader.js';

const STARS: [status: RegExp, stars: number][] = [
  [/^practice_guideline/, 4],
  [/^reviewed_by_expert_panel/, 3],
  [/^criteria_provided,_multiple_submitters/, 2],
  [/^criteria_provided/, 1],
];

export const starsOf = (status: string | null): number | null =>
  status === null ? null : (STARS.find(([pattern]) => pattern.test(status))?.[1] ?? 0);

/** Older releases part terms by a comma, which newer ones keep for the inside of `Pathogenic,_low_penetrance`. */
export const classesOf = (hit: Hit, key: string): string | undefined =>
  info(hit, key)?.replace(/,_?(?!_|low_penetrance)/g, '|');

function conditions(hit: Hit): string[] {
  const names = ['CLNDN', 'ONCDN', 'SCIDN'].flatMap((key) => info(hit, key)?.split('|') ?? []);
  return names
    .filter((name) => !/^not_(provided|specified)$/.test(name))
    .map((name) => name.replaceAll('_', ' '));
}

/** The `*INCL` fields are left alone: they describe a haplotype that includes the allele, not the allele. */
export const CLINVAR: SourceReader = {
  isExhaustive: false,
  open(layout) {
    if (!hasInfo(layout, 'CLNSIG', 'ONC', 'SCI')) return undefined;
    return ({ row }, hit) => {
      const status = info(hit, 'CLNREVSTAT') ?? info(hit, 'ONCREVSTAT') ?? info(hit, 'SCIREVSTAT');
      const stars = starsOf(status);
      // Two records may normalise to one allele. Neither's class is lost, and the better reviewed one is named.
      if (row.clinvar_id === null || (stars ?? 0) > (row.clinvar_stars ?? 0)) {
        row.clinvar_id = hit.cells[2] === '.' ? null : hit.cells[2]!;
        row.clinvar_CLNREVSTAT = status;
      }
      row.clinvar_stars = higher(row.clinvar_stars, stars);
      row.clinvar_CLNSIG = withTerms(row.clinvar_CLNSIG, [classesOf(hit, 'CLNSIG')]);
      row.clinvar_CLNSIGCONF = withTerms(row.clinvar_CLNSIGCONF, [classesOf(hit, 'CLNSIGCONF')]);
      row.clinvar_ONC = withTerms(row.clinvar_ONC, [classesOf(hit, 'ONC')]);
      row.clinvar_SCI = withTerms(row.clinvar_SCI, [classesOf(hit, 'SCI')]);
      row.clinvar_CLNDN = withTerms(row.clinvar_CLNDN, conditions(hit));
      row.dbsnp = withTerms(
        row.dbsnp,
        info(hit, 'RS')
          ?.match(/\d+/g)
          ?.map((number) => `rs${number}`) ?? [],
      );
    };
  },
};
