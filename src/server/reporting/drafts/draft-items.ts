// A draft as single facts, so that two states of it can be compared fact by fact.
import type { DraftChange } from '../../../core/contract/signing.js';
import { hasText, translator, type Language } from '../../../core/i18n/translate.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { familialVariantsOf } from '../../laboratory/samples/pedigree.js';
import type { Notes } from './notes.js';

type Value = string | number | true;

/**
 * `sample` and `result` are not the reviewers' work, and nor is a variant that the `rules` included. `variant` is
 * what people said of one in this sample, and `class` what the project's databases say of it.
 */
type Part = 'sample' | 'result' | 'rules' | 'review' | 'variant' | 'class' | 'finding' | 'answer';

/** By the JSON of `[part, subject, field]`. What is empty or has its default is left out. */
export type DraftItems = Record<string, Value>;

export interface ItemChange {
  key: string;
  part: Part;
  subject: string;
  field: string;
  earlier: Value | undefined;
  later: Value | undefined;
}

export const itemKey = (part: Part, subject: string, field: string): string =>
  JSON.stringify([part, subject, field]);

const DEFAULTS: unknown[] = ['not_done', 'NOCLASS', 'unknown'];
const CODED_FIELDS = ['confirmation', 'pathogen_class', 'gender'];

export function draftItems(sample: SampleRow, notes: Notes): DraftItems {
  const items: DraftItems = {};
  const add = (part: Part, subject: string, fields: Record<string, Value | false | null>) => {
    for (const [field, value] of Object.entries(fields))
      if (value && !(CODED_FIELDS.includes(field) && DEFAULTS.includes(value)))
        items[itemKey(part, subject, field)] = value;
  };
  const { name, gender, father_id, mother_id, tumour_type } = sample;
  add('sample', '', patientOf(sample));
  add('sample', '', {
    name,
    gender,
    father_id,
    mother_id,
    normal_id: sample.normal_id,
    tumour_type,
    phenotypes: notes.phenotypes.join('; '),
    absent_phenotypes: notes.absentPhenotypes.join('; '),
    familial_variants: familialVariantsOf(sample).join('; '),
  });
  add('result', '', { result: sample.annotation_run_id });
  add('review', '', {
    conclusion: notes.conclusion,
    amendment_reason: notes.amendment_reason,
    secondary_consent: notes.secondary_consent,
    gene_lists: notes.geneLists.map((list) => `${list.name} (${list.version})`).join(', '),
  });
  for (const { variant_key, decided_by } of notes.included)
    add(decided_by === 'rules' ? 'rules' : 'variant', variant_key, { in_report: true });
  for (const [key, comment] of Object.entries(notes.comments)) add('variant', key, { comment });
  for (const [key, criteria] of Object.entries(notes.criteria)) add('variant', key, { criteria });
  for (const [key, therapies] of Object.entries(notes.therapyVerdicts)) add('variant', key, { therapies });
  for (const { variant_id, ...remarks } of notes.variants) add('variant', variant_id, remarks);
  for (const [key, known] of Object.entries(notes.classes)) {
    const { pathogen_class, clinical_relevance, conclusion, long_conclusion, description } = known;
    add('class', key, { pathogen_class, clinical_relevance, conclusion, long_conclusion, description });
  }
  for (const { id, ...finding } of notes.findings) add('finding', String(id), finding);
  for (const { point, reason, filled_by } of notes.answers) add('answer', point, { reason, filled_by });
  return items;
}

export function differences(earlier: DraftItems, later: DraftItems): ItemChange[] {
  return Object.keys({ ...earlier, ...later })
    .filter((key) => earlier[key] !== later[key])
    .map((key) => {
      const [part, subject, field] = JSON.parse(key) as [Part, string, string];
      return { key, part, subject, field, earlier: earlier[key], later: later[key] };
    });
}

/** A germline report prints no tier. One of a tumour alone prints no ACMG criteria, and a class only where there is no tier. */
function isOfOtherType({ part, subject, field }: ItemChange, sample: SampleRow, notes: Notes): boolean {
  if (sample.type_vc !== 'somat') return field === 'clinical_relevance';
  const hasTier = Boolean(notes.classes[subject]?.clinical_relevance);
  return (
    sample.normal_id === null &&
    (field === 'criteria' || (part === 'class' && field === 'pathogen_class' && hasTier))
  );
}

/** What is said of a variant bears on the report only while the variant is in it. */
export function bearsOnReport(change: ItemChange, sample: SampleRow, notes: Notes): boolean {
  const { part, subject, field } = change;
  if (isOfOtherType(change, sample, notes)) return false;
  if ((part !== 'variant' && part !== 'class') || field === 'in_report') return true;
  return notes.included.some(({ variant_key }) => variant_key === subject);
}

const WORDS: Record<string, `${string}:${string}` | undefined> = {
  confirmation: 'report:confirmation',
  pathogen_class: 'mutations:class',
  clinical_relevance: 'mutations:relevance',
  gender: 'qc:sex',
  secondary_choice: 'core:consent',
  zygosity: 'report:zygosity',
};

/** `names` are those of variants, by key. */
export function wordChange(change: ItemChange, names: Map<string, string>, language: Language): DraftChange {
  const t = translator(language);
  const { part, subject, field } = change;
  const inWords = (value: Value | undefined) => {
    if (value === undefined) return null;
    if (value === true) return t('core:yes');
    const words = WORDS[field];
    return words ? t(`${words}.${value}`) : String(value);
  };
  const own = `signing:item.${field}` as const;
  const label = t(hasText(language, own) ? own : `report:field.${field}`);
  const about =
    part === 'finding' ? t('signing:item.finding', { id: subject }) : (names.get(subject) ?? subject);
  return {
    what: about ? `${about}: ${label}` : label,
    earlier: inWords(change.earlier),
    later: inWords(change.later),
  };
}
