import type { IdentityFinding } from '../../../core/contract/identity.js';
import { translate, type Language } from '../../../core/i18n/translate.js';
import type { Finding } from '../../../genomics/quality/mix-ups.js';
import type { IdentitySubject } from './queries.js';

export function mixUpView(
  { kind, sample, other, pair }: Finding<IdentitySubject>,
  language: Language,
): IdentityFinding {
  const named = ({ id, name }: IdentitySubject) => ({ id, name });
  const wording =
    kind === 'related' || kind === 'duplicate'
      ? pair?.relation
      : kind === 'swapped' && !pair
        ? 'swapped_sex'
        : kind;
  const detail = translate(language, {
    key: `qc:identity.${wording}`,
    params: {
      sample: sample.name,
      other: other?.name ?? '',
      declared: { key: `qc:sex.${sample.declaredSex}` },
      inferred: { key: `qc:sex.${sample.inferredSex}` },
    },
  });
  return { kind, sample: named(sample), other: other && named(other), pair, detail };
}
