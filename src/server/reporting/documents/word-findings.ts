import type { OtherFinding, Remarks } from '../../../core/contract/reports.js';
import { formatPercent } from '../../../core/format/values.js';
import { formatAllele, formatCell } from '../../../core/format/variant-cell.js';
import { hasText, translator, type Language, type MessageKey } from '../../../core/i18n/translate.js';
import { ZYGOSITIES } from '../../../core/variants/columns.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import type { CalledFinding, Finding, ReportContent } from '../drafts/content.js';
import { phaseBetween } from '../drafts/finding-pairs.js';
import { findingName, isWithheld, weighFindings } from '../drafts/weigh.js';
import { LIST_FIELDS, type RowOf } from './fields.js';

type FindingText = RowOf<'findings'>;

const BLANK = Object.fromEntries(LIST_FIELDS.findings.map((column) => [column, ''])) as FindingText;

function zygosityText(value: string | null, language: Language): string {
  const known = ZYGOSITIES.find((zygosity) => zygosity === value);
  return known ? translator(language)(`report:zygosity.${known}`) : '';
}

/** An imported call can carry its own caller's names, which stay as they are. */
function doubtsOf(row: VariantRow, language: Language): string {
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
  const cell = (key: keyof VariantRow) => (row[key] == null ? '' : formatCell(row, key, language));
  const zygosity = zygosityText(row.hz, language);
  const allele_fraction = row.ab === null ? '' : formatPercent(row.ab * 100, language);
  return {
    ...BLANK,
    gene: cell('gene'),
    transcript: cell('transcript'),
    cdna: cell('cdna'),
    protein: cell('protein'),
    comment: cell('comment'),
    position: formatAllele(row),
    effect: cell('func'),
    zygosity: isSomatic ? '' : zygosity,
    allele_fraction,
    genotype: isSomatic ? allele_fraction && t('report:fraction', { fraction: allele_fraction }) : zygosity,
    reads:
      row.allele_depth === null || row.read_depth === null
        ? ''
        : t('report:reads', { alt: cell('allele_depth'), all: cell('read_depth') }),
    clinvar: cell('clinvar_CLNSIG'),
    diseases: isSomatic ? '' : cell('omim'),
    inheritance: isSomatic ? '' : cell('inheritance'),
    method: t('report:sequencing'),
    warnings: doubtsOf(row, language),
  };
}

/** Only what the parents' genotypes show, and by what they show it. */
function originOf(row: VariantRow, parentsWithReads: string[], language: Language): string {
  const t = translator(language);
  const parentsWho = (genotypes: RegExp) =>
    (['father', 'mother'] as const).filter((parent) => genotypes.test(row[parent] ?? ''));
  const named = (parents: string[]) => (parents.length === 2 ? 'both' : parents[0]);
  const carriers = parentsWho(/^(het|hom|hemi)$/);
  const lacking = parentsWho(/^ref$/);
  if (row.models?.includes('sporadic') && lacking.length > 0) {
    const evidence = lacking.every((parent) => parentsWithReads.includes(parent)) ? 'byReads' : 'byCalls';
    return t(`report:deNovo.${evidence}`, { parents: { key: `report:deNovo.${named(lacking)}` } });
  }
  return carriers.length > 0 ? t(`report:origin.${named(carriers)}`) : '';
}

function wordCalled(
  { row, known, criteria }: CalledFinding,
  { sample, measured }: ReportContent,
  language: Language,
): FindingText {
  const t = translator(language);
  const isSomatic = sample.type_vc === 'somat';
  const tier = isSomatic && known?.clinical_relevance;
  return {
    ...wordCall(row, isSomatic, language),
    classification: tier
      ? t('report:tier', { tier: t(`mutations:relevance.${tier}`) })
      : t(`mutations:class.${known?.pathogen_class ?? 'NOCLASS'}`),
    criteria: isSomatic ? '' : criteria,
    origin: isSomatic ? '' : originOf(row, measured?.parentsWithReads ?? [], language),
    conclusion: known?.conclusion ?? '',
    long_conclusion: known?.long_conclusion ?? '',
    description: known?.description ?? '',
  };
}

function wordOther(finding: OtherFinding, language: Language): FindingText {
  const { gene, transcript, change, method, conclusion } = finding;
  const zygosity = zygosityText(finding.zygosity, language);
  const classification = translator(language)(`mutations:class.${finding.pathogen_class}`);
  return {
    ...BLANK,
    gene,
    transcript,
    cdna: change,
    method,
    conclusion,
    zygosity,
    genotype: zygosity,
    classification,
  };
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
  return {
    ...text,
    genotype: [text.genotype, finding.is_carrier && t('report:carrier')].filter(Boolean).join(', '),
    phase: phaseText(finding, report, language),
    confirmation: confirmationText(finding, language),
    warnings: [refuted, text.warnings].filter(Boolean).join('. '),
    ...(!panel.variants_clinical_interpretation && { conclusion: '', long_conclusion: '', description: '' }),
  };
}
