// Suggested classes and criteria against those of ClinGen's expert panels.
import { join } from 'node:path';
import { ACMG_CODES, type AcmgCode } from '../../src/core/variants/criteria.js';
import { Annotator } from '../../src/genomics/annotation/annotator.js';
import { assessAcmg } from '../../src/genomics/classification/acmg.js';
import { GROUP_OF_CLASS, type ClassGroup } from '../../src/genomics/classification/clinvar-classes.js';
import { evidenceOf } from '../../src/genomics/classification/evidence.js';
import { readTable } from '../../src/genomics/decoding/table.js';
import { readPathogenClass } from '../../src/genomics/formats/class-names.js';
import type { Annotated } from '../../src/genomics/sources/reader.js';
import { criteriaIn } from '../../src/genomics/sources/tables/evidence-repository.js';
import { assembleReference } from '../../src/pipeline/references/registry.js';

const FIELDS = [
  'gene',
  'chrom',
  'pos',
  'ref',
  'alt',
  'hgvs_c',
  'classification',
  'met',
  'quoted_af',
  'quoted_revel',
  'in_mini_reference',
] as const;
type Answer = Partial<Record<(typeof FIELDS)[number], string>>;

export interface Judged {
  name: string;
  stated: ClassGroup;
  suggested: ClassGroup;
  statedCodes: AcmgCode[];
  suggestedCodes: AcmgCode[];
}

/** The variant's own records go, and the frequency and REVEL are those that the panel quotes. One that it does not quote is unknown. */
function hideAndQuote({ row }: Annotated, { quoted_af, quoted_revel }: Answer): void {
  for (const key of Object.keys(row))
    if (/^(clinvar_|panel_class)/.test(key)) Object.assign(row, { [key]: null });
  row.revel = quoted_revel === undefined ? null : Number(quoted_revel);
  if (quoted_af === undefined) return;
  row.not_loaded = row.not_loaded!.replace('gnomad_exomes', '');
  row.gnomad_e_max = Number(quoted_af);
}

/** `data` holds the folders `acmg` and `annotation`. Each variant is judged by its gene's rules, and by the general ones alone. */
export async function judgeAsPanels(
  data: string,
  home: string,
  isMitochondrial: boolean,
): Promise<Record<'byGene' | 'general', Judged[]>> {
  const path = join(data, 'acmg/erepo.tsv.gz');
  const headings = Object.fromEntries(FIELDS.map((field) => [field, [field]]));
  const answers = (await readTable({ path, name: path }, { headings, required: ['met'] })).rows
    .map(({ values }): Answer => values)
    .filter(
      (answer) => answer.in_mini_reference === 'yes' && /M/.test(answer.chrom ?? '') === isMitochondrial,
    );
  const reference = await assembleReference(
    home,
    'mini',
    { fasta: join(data, 'annotation/GRCh38.mini.fa.gz') },
    [
      { kind: 'genes', path: join(data, `annotation/genes.${isMitochondrial ? 'refseq' : 'mane'}.gff3`) },
      { kind: 'clinvar', path: join(data, 'annotation/clinvar.vcf.gz') },
      { kind: 'constraint', path: join(data, 'annotation/sources/gnomad.v4.1.1.constraint_metrics.tsv.gz') },
      { kind: 'gene_validity', path: join(data, 'acmg/clingen.gene-disease.csv.gz') },
      { kind: 'expert_panels', path: join(data, 'acmg/erepo.export.tsv.gz') },
    ],
  );
  const annotator = await Annotator.open(reference, { home });
  const targets = await annotator.annotate(
    answers.map(({ chrom = '', pos, ref = '', alt = '' }) => ({ chrom, pos: Number(pos), ref, alt })),
  );
  const judged = { byGene: [] as Judged[], general: [] as Judged[] };
  for (const [at, target] of targets.entries()) {
    const answer = answers[at]!;
    if (!target.row.panel_class)
      throw new Error(`The repository's record of ${answer.gene} ${answer.pos} was not placed.`);
    hideAndQuote(target, answer);
    const evidence = await evidenceOf(annotator, target);
    for (const [list, rules] of [
      [judged.byGene, evidence.rules],
      [judged.general, {}],
    ] as const) {
      const { lines, pathogenClass } = assessAcmg({ ...evidence, rules });
      list.push({
        name: `${answer.gene} ${target.row.cdna}`,
        stated: GROUP_OF_CLASS[readPathogenClass(answer.classification ?? '')!]!,
        suggested: GROUP_OF_CLASS[pathogenClass]!,
        statedCodes: criteriaIn(answer.met).map(({ code }) => code),
        suggestedCodes: lines.filter(({ suggested }) => suggested.state === 'met').map(({ code }) => code),
      });
    }
  }
  await annotator.close();
  return judged;
}

export const agreement = (judged: Judged[]): number =>
  judged.filter(({ stated, suggested }) => stated === suggested).length / judged.length;

export const opposites = (judged: Judged[]): Judged[] =>
  judged.filter(
    ({ stated, suggested }) => stated !== suggested && ![stated, suggested].includes('uncertain'),
  );

export function classTable(judged: Judged[]): Record<string, Record<string, number>> {
  const groups = ['pathogenic', 'uncertain', 'benign'];
  const count = (stated: string, suggested: string) =>
    judged.filter((each) => each.stated === stated && each.suggested === suggested).length;
  return Object.fromEntries(
    groups.map((stated) => [
      stated,
      Object.fromEntries(groups.map((suggested) => [suggested, count(stated, suggested)])),
    ]),
  );
}

/** At any strength, among the variants whose criteria the panel recorded. */
export function criterionTable(judged: Judged[]): Record<string, Record<string, number>> {
  const recorded = judged.filter(({ statedCodes }) => statedCodes.length > 0);
  const rows = ACMG_CODES.map((code) => {
    const count = (isStated: boolean, isSuggested: boolean) =>
      recorded.filter(
        (each) =>
          each.statedCodes.includes(code) === isStated && each.suggestedCodes.includes(code) === isSuggested,
      ).length;
    return [code, { both: count(true, true), panel: count(true, false), varya: count(false, true) }] as const;
  });
  return Object.fromEntries(rows.filter(([, { both, panel, varya }]) => both + panel + varya > 0));
}
