// The classifications of ClinGen's Variant Curation Expert Panels.
import { InputError } from '../../../core/errors.js';
import type { PathogenClass } from '../../../core/variants/classes.js';
import { ACMG_CODES, STRENGTHS, type AcmgCode, type Strength } from '../../../core/variants/criteria.js';
import type { FileSource } from '../../decoding/lines.js';
import { readPathogenClass } from '../../formats/class-names.js';
import { publishedDay, readQuotedTable } from './quoted-table.js';

export interface PanelRecord {
  id: string;
  /** HGVS names on the genome and on transcripts. The repository gives no coordinates. */
  names: string[];
  pathogenClass: PathogenClass;
  /** Without `strength`, at the one that its code's letters say. */
  met: { code: AcmgCode; strength?: Strength }[];
  notMet: AcmgCode[];
  disease: string;
  inheritance: string;
  panel: string;
  summary: string;
  pubmed: string[];
  approved: string | null;
  url: string | null;
}

const HEADINGS = {
  name: ['Variation'],
  names: ['HGVS Expressions'],
  assertion: ['Assertion'],
  met: ['Applied Evidence Codes (Met)'],
  notMet: ['Applied Evidence Codes (Not Met)'],
  disease: ['Disease'],
  inheritance: ['Mode of Inheritance'],
  panel: ['Expert Panel'],
  summary: ['Summary of interpretation'],
  pubmed: ['PubMed Articles'],
  approved: ['Approval Date'],
  retracted: ['Retracted'],
  url: ['Evidence Repo Link'],
  id: ['Uuid'],
};
const LAYOUT = {
  title: 'ClinGen Evidence Repository',
  headings: HEADINGS,
  required: ['names', 'assertion', 'met', 'panel', 'retracted'] as const,
};

/** Of `PVS1, PM3_Very Strong`. The retired PP5 and BP6 are left out. */
export function criteriaIn(text = ''): PanelRecord['met'] {
  return text.split(/[,;]/).flatMap((name) => {
    const [letters, ...words] = name.trim().split(/[_ ]/);
    const code = ACMG_CODES.find((each) => each === letters?.toUpperCase());
    const suffix = words.join('').toLowerCase().replace('standalone', 'verystrong');
    const strength = STRENGTHS.find((each) => each.replace('_', '') === suffix);
    return code ? [{ code, strength }] : [];
  });
}

/** The repository's tabbed export, as it comes or as a spreadsheet has saved it. Retracted classifications are left out. */
export async function readEvidenceRepository(files: FileSource[]): Promise<PanelRecord[]> {
  const records = new Map<string, PanelRecord>();
  const retractedIds = new Set<string>();
  for (const file of files) {
    for (const { line, values } of await readQuotedTable(file, LAYOUT)) {
      const {
        name = '',
        retracted = 'false',
        assertion = '',
        disease = '',
        inheritance = '',
        panel = '',
        summary = '',
      } = values;
      const bad = (field: 'retracted' | 'assertion', value: string) =>
        new InputError('references:source.badValue', {
          file: file.name,
          line,
          value,
          column: HEADINGS[field][0]!,
        });
      // The export quotes nothing, so a summary that opens with a lone quote would take in the rows after it.
      if (/\n[^\n]*(\t[^\t\n]*){8}/.test(summary))
        throw new InputError('decoding:openQuote', { file: file.name, line });
      const id = values.id ?? `${files.indexOf(file) + 1}:${line}`;
      if (Number(retracted) === 1 || /^(true|yes|истина)$/i.test(retracted)) {
        retractedIds.add(id);
        continue;
      }
      if (Number(retracted) !== 0 && !/^(false|no|ложь)$/i.test(retracted)) throw bad('retracted', retracted);
      const pathogenClass = readPathogenClass(assertion);
      if (!pathogenClass || pathogenClass === 'NOCLASS') throw bad('assertion', assertion);
      records.set(id, {
        id,
        names: [...(values.names?.split(/, */) ?? []), name].filter(Boolean),
        pathogenClass,
        met: criteriaIn(values.met),
        notMet: criteriaIn(values.notMet).map(({ code }) => code),
        disease,
        inheritance,
        panel,
        summary,
        pubmed: [...new Set(values.pubmed?.match(/\d+/g))],
        approved: publishedDay(values.approved),
        url: values.url && /^https?:\/\//.test(values.url) ? values.url : null,
      });
    }
  }
  return [...records.values()].filter(({ id }) => !retractedIds.has(id));
}
