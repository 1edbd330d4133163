import type { MutationType } from '../../../core/analysis/kinds.js';
import type { Remarks, Review } from '../../../core/contract/reports.js';
import { OTHER_METHOD } from '../../../core/findings/other-method.js';
import { kindOfRow } from '../../../core/findings/registry.js';
import { formatFraction } from '../../../core/format/values.js';
import { formatCell } from '../../../core/format/variant-cell.js';
import { hasText, translator, type Language, type MessageKey } from '../../../core/i18n/translate.js';
import { ZYGOSITIES } from '../../../core/variants/columns.js';
import { isInherited } from '../../../core/variants/origin.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { ruleSetsOf } from '../../review/classification/decisions.js';
import type { ReportContent } from '../drafts/content.js';
import { carryingParents, deNovoParents, hidesOrigin } from '../drafts/finding-origin.js';
import { phaseBetween } from '../drafts/finding-pairs.js';
import {
  findingName,
  printedClass,
  schemeOf,
  type CalledFinding,
  type Finding,
  isGermline,
} from '../drafts/finding.js';
import { recurringVariants } from '../drafts/followed.js';
import { isWithheld, weighFindings } from '../drafts/weigh.js';
import { LIST_FIELDS, type RowOf } from './fields.js';
import { wordDiseases } from './word-diseases.js';
import { evidenceOf } from './word-evidence.js';

type FindingText = RowOf<'findings'>;

const BLANK = Object.fromEntries(LIST_FIELDS.findings.map((column) => [column, ''])) as FindingText;

function zygosityText(value: string | null, language: Language): string {
  const known = ZYGOSITIES.find((zygosity) => zygosity === value);
  return known ? translator(language)(`report:zygosity.${known}`) : '';
}

/** An imported call can carry its own caller's names, which stay as they are. */
function warningsOf(row: VariantRow, language: Language): string {
  const t = translator(language);
  const inWords = (group: MessageKey, names: string | null | undefined) =>
    (names?.split('&') ?? [])
      .filter((name) => name !== 'PASS')
      .map((name) => (hasText(language, `${group}.${name}`) ? t(`${group}.${name}`) : name));
  const annotation = (row.warnings?.split('&') ?? []).map((name) => t(`annotation:warning.${name}`));
  const combined = row.combined_protein ? [t('report:combined', { protein: row.combined_protein })] : [];
  return [
    ...combined,
    ...inWords('calls:filter', row.filter),
    ...inWords('terms:flag', row.flags),
    ...annotation,
  ]
    .map((text) => text.replace(/\.$/, ''))
    .join('. ');
}

export function wordCall(row: VariantRow, isSomatic: boolean, language: Language): FindingText {
  const t = translator(language);
  const cell = (key: string) => (row[key as keyof VariantRow] == null ? '' : formatCell(row, key, language));
  const zygosity = zygosityText(row.hz, language);
  const allele_fraction = row.ab === null ? '' : formatFraction(row.ab, language);
  return {
    ...BLANK,
    comment: cell('comment'),
    zygosity: isSomatic ? '' : zygosity,
    allele_fraction,
    genotype: isSomatic ? allele_fraction && t('report:fraction', { fraction: allele_fraction }) : zygosity,
    reads:
      row.allele_depth === null || row.read_depth === null
        ? ''
        : t('report:reads', { alt: cell('allele_depth'), all: cell('read_depth') }),
    clinvar: cell('clinvar_CLNSIG'),
    expert_panel: cell('panel_class'),
    diseases: isSomatic ? '' : cell('omim'),
    inheritance: isSomatic ? '' : cell('inheritance'),
    method: t('report:sequencing'),
    warnings: warningsOf(row, language),
    ...kindOfRow(row).wording(row, { language, cell }),
  };
}

/** Only what the parents' genotypes show, and by what they show it. */
function originByParents(row: VariantRow, parentsWithReads: string[], language: Language): string {
  const t = translator(language);
  const named = (parents: string[]) => (parents.length === 2 ? 'both' : parents[0]);
  const carriers = carryingParents(row);
  const lacking = deNovoParents(row);
  if (lacking.length > 0) {
    const evidence = lacking.every((parent) => parentsWithReads.includes(parent)) ? 'byReads' : 'byCalls';
    return t(`report:deNovo.${evidence}`, { parents: { key: `report:deNovo.${named(lacking)}` } });
  }
  return carriers.length > 0 ? t(`report:origin.${named(carriers)}`) : '';
}

function originByNormal(row: VariantRow, language: Language): string {
  if (!row.somatic_status) return '';
  const t = translator(language);
  const { normal_allele_depth: alt, normal_depth: all, ab } = row;
  return [
    t(`pairs:origin.${row.somatic_status}`),
    alt !== null && all !== null && t('pairs:origin.reads', { alt, all }),
    isInherited(row) && ab !== null && t('pairs:origin.inTumour', { fraction: formatFraction(ab, language) }),
  ]
    .filter(Boolean)
    .join('; ');
}

/** An inherited variant is told as the normal has it. Its origin stands in words, so the filter and flags that say so go. */
function asInNormal(row: VariantRow): VariantRow {
  const flags = row.flags?.split('&').filter((flag) => !flag.endsWith('in_normal'));
  return {
    ...row,
    ab: row.normal_ab,
    allele_depth: row.normal_allele_depth,
    read_depth: row.normal_depth,
    filter: row.filter === 'germline' ? 'PASS' : row.filter,
    flags: flags?.join('&') || null,
  };
}

/** A call that is too weak to pass alone is in no doubt once it is detected as a known variant. */
function asKnown(row: VariantRow, report: ReportContent): VariantRow {
  return recurringVariants(report).some(({ id }) => id === row.id) ? { ...row, filter: 'PASS' } : row;
}

function wordCalled(finding: CalledFinding, report: ReportContent, language: Language): FindingText {
  const { sample, measured } = report;
  const { row, known, criteria } = finding;
  const isSomatic = sample.type_vc === 'somat';
  return {
    ...(isGermline(finding, sample.type_vc)
      ? wordCall(asInNormal(row), false, language)
      : wordCall(asKnown(row, report), isSomatic, language)),
    criteria: /^(acmg|cnv)$/.test(schemeOf(finding, sample.type_vc) ?? '') ? criteria : '',
    origin: isSomatic
      ? originByNormal(row, language)
      : hidesOrigin(finding, report)
        ? ''
        : originByParents(row, measured?.parentsWithReads ?? [], language),
    conclusion: known?.conclusion ?? '',
    long_conclusion: known?.long_conclusion ?? '',
    description: known?.description ?? '',
  };
}

function wordOther(finding: Review['findings'][number], language: Language): FindingText {
  const zygosity = zygosityText(finding.zygosity, language);
  return {
    ...BLANK,
    ...OTHER_METHOD.wording(finding, { language, cell: () => '' }),
    conclusion: finding.conclusion,
    zygosity,
    genotype: zygosity,
  };
}

function classText(finding: Finding, type: MutationType, language: Language): string {
  const t = translator(language);
  if (!schemeOf(finding, type)) return '';
  const printed = printedClass(finding, type);
  return typeof printed === 'number'
    ? t('report:tier', { tier: t(`mutations:relevance.${printed}`) })
    : t(`mutations:class.${printed}`);
}

function confirmationText({ confirmation, confirmation_method }: Remarks, language: Language): string {
  const text = translator(language)(`report:confirmation.${confirmation}`);
  return confirmation_method && confirmation !== 'not_done' ? `${text} (${confirmation_method})` : text;
}

/** With the gene's other findings. One that is refuted or withheld is not named. */
function phaseText(finding: Finding, report: ReportContent, language: Language): string {
  const { standing } = weighFindings(report);
  if (report.sample.type_vc === 'somat' || !standing.includes(finding)) return '';
  const phases = standing.map((other) => phaseBetween(finding, other));
  return (['trans', 'cis', 'unknown'] as const)
    .flatMap((phase) => {
      const names = standing.filter((_, at) => phases[at] === phase).map(findingName);
      return names.length > 0
        ? translator(language)(`report:phase.${phase}`, { names: names.join(', ') })
        : [];
    })
    .join('. ');
}

function evidenceText(finding: Finding, { sample, panel }: ReportContent, language: Language): string {
  const lines = 'row' in finding ? evidenceOf(finding, sample.type_vc, language) : [];
  const name = 'row' in finding && lines.length > 0 ? ruleSetsOf(finding.decided ?? undefined) : '';
  const rules = name ? [translator(language)('acmg:ruleSet', { name })] : [];
  return lines
    .map(({ criterion, meaning, grounds }) =>
      [`${criterion}: ${meaning}.`, panel.variants_clinical_interpretation && grounds]
        .filter(Boolean)
        .join(' '),
    )
    .concat(rules)
    .join('\n');
}

/** A failed test reports nothing, and a secondary finding needs consent. */
export function printedFindings(report: ReportContent): Finding[] {
  if (report.signing?.status === 'error') return [];
  return report.findings.filter((finding) => !isWithheld(finding, report));
}

export function wordFinding(finding: Finding, report: ReportContent, language: Language): FindingText {
  const t = translator(language);
  const { panel } = report;
  const text = 'row' in finding ? wordCalled(finding, report, language) : wordOther(finding, language);
  const refuted = finding.confirmation === 'not_confirmed' ? t('report:refuted') : '';
  const diseases = wordDiseases(finding, report, language);
  return {
    ...text,
    disease: diseases.brief || text.diseases,
    diseases: diseases.full || text.diseases,
    inheritance: diseases.inheritance || text.inheritance,
    evidence: evidenceText(finding, report, language),
    classification: classText(finding, report.sample.type_vc, language),
    genotype: [text.genotype, finding.is_carrier && t('report:carrier')].filter(Boolean).join(', '),
    phase: phaseText(finding, report, language),
    confirmation: confirmationText(finding, language),
    warnings: [refuted, text.warnings].filter(Boolean).join('. '),
    ...(!panel.variants_clinical_interpretation && { conclusion: '', long_conclusion: '', description: '' }),
  };
}
