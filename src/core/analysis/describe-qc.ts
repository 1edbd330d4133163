import { formatNumber } from '../format/values.js';
import type { Language, Message } from '../i18n/translate.js';
import type { Qc, QcCheck } from './qc.js';

/** One sentence on a check of this QC, such as "Mean depth: 18.2, under the limit of 30." */
export function describeCheck(check: QcCheck, qc: Qc, language: Language): Message {
  const { name, verdict, value, limit, bound } = check;
  if (name === 'sex') {
    const [declared, inferred] = [qc.sex.declared, qc.inferred_sex].map((sex): Message => ({
      key: `qc:sex.${sex}`,
    }));
    return { key: 'qc:check.sex', params: { declared: declared!, inferred: inferred! } };
  }
  if (name === 'genes_found')
    return { key: 'qc:check.genesMissing', params: { genes: qc.coverage?.missing_genes.join(', ') ?? '' } };
  if (name === 'run_control')
    return { key: verdict === 'pass' ? 'qc:check.runClean' : 'qc:check.runFlagged' };
  if (name === 'control_empty')
    return { key: verdict === 'pass' ? 'qc:check.controlEmpty' : 'qc:check.controlHasDna' };

  const shown = (figure: number | null) => formatNumber(figure, language, Number.isInteger(figure) ? 0 : 2);
  const outcome =
    value === null ? 'unknown' : verdict === 'pass' ? 'met' : bound === 'min' ? 'under' : 'over';
  return {
    key: `qc:check.${outcome}`,
    params: { name: { key: `qc:field.${name}` }, value: shown(value), limit: shown(limit) },
  };
}
