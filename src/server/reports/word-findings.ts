import type { OtherFinding, Remarks } from '../../core/contract/reports.js';
import { formatPercent } from '../../core/format/values.js';
import { formatAllele, formatCell } from '../../core/format/variant-cell.js';
import { i18n, translator, type Language } from '../../core/i18n/translate.js';
import { ZYGOSITIES } from '../../core/variants/columns.js';
import type { VariantRow } from '../../core/variants/variant.js';
import type { CalledFinding, Finding, ReportContent } from './content.js';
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
  const inWords = (kind: 'filter' | 'flag', names: string | null | undefined) =>
    (names?.split('&') ?? [])
      .filter((name) => name !== 'PASS')
      .map((name) => {
        const text = t(`calls:${kind}.${name}`);
        return i18n.exists(`calls:${kind}.${name}`, { lng: language }) ? text : name;
      });
  const annotation = (row.warnings?.split('&') ?? []).map((name) => t(`annotation:warning.${name}`));
  const combined = row.combined_protein ? [t('report:combined', { protein: row.combined_protein })] : [];
  return [...combined, ...inWords('filter', row.filter), ...inWords('flag', row.flags), ...annotation]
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
    ...{
      gene: cell('gene'),
      transcript: cell('transcript'),
      cdna: cell('cdna'),
      protein: cell('protein'),
      comment: cell('comment'),
    },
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

/** Only what the parents' genotypes show. */
function originOf({ father, mother, models }: VariantRow, language: Language): string {
  const carriers = Object.entries({ father, mother }).filter(([, genotype]) =>
    /^(het|hom|hemi)$/.test(genotype ?? ''),
  );
  const found = models?.includes('sporadic') ? 'de_novo' : carriers.length === 2 ? 'both' : carriers[0]?.[0];
  return found ? translator(language)(`report:origin.${found}`) : '';
}

function wordCalled(
  { row, known, criteria }: CalledFinding,
  isSomatic: boolean,
  language: Language,
): FindingText {
  const t = translator(language);
  const tier = isSomatic && known?.clinical_relevance;
  return {
    ...wordCall(row, isSomatic, language),
    classification: tier
      ? t('report:tier', { tier: t(`mutations:relevance.${tier}`) })
      : t(`mutations:class.${known?.pathogen_class ?? 'NOCLASS'}`),
    criteria: isSomatic ? '' : criteria,
    origin: isSomatic ? '' : originOf(row, language),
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

export function wordFinding(
  finding: Finding,
  { sample, panel }: ReportContent,
  language: Language,
): FindingText {
  const text =
    'row' in finding
      ? wordCalled(finding, sample.type_vc === 'somat', language)
      : wordOther(finding, language);
  const refuted = finding.confirmation === 'not_confirmed' ? translator(language)('report:refuted') : '';
  return {
    ...text,
    confirmation: confirmationText(finding, language),
    warnings: [refuted, text.warnings].filter(Boolean).join('. '),
    ...(!panel.variants_clinical_interpretation && { conclusion: '', long_conclusion: '', description: '' }),
  };
}
