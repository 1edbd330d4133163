import type { Worksheet } from '../../core/contract/classification.js';
import type { Sample } from '../../core/contract/samples.js';
import { formatAllele } from '../../core/format/variant-cell.js';
import { PATHOGEN_CLASSES, RELEVANCE_NUMERALS, type PathogenClass } from '../../core/variants/classes.js';
import type { VariantRow } from '../../core/variants/variant.js';
import type { Environment } from '../environment.js';
import type { Binding } from '../keyboard.js';

type Action = (environment: Environment, sample: Sample, variant: VariantRow) => Promise<string | void>;

const toggleReport: Action = async ({ client }, { id }, variant) => {
  await client.api.variants.decide({ id, variant_id: variant.id, in_report: !variant.in_report });
};

const comment: Action = async ({ client, t, ask }, { id }, variant) => {
  const text = await ask({ prompt: t('columns:comment'), initial: variant.comment ?? '' });
  if (text === undefined) return undefined;
  await client.api.variants.decide({ id, variant_id: variant.id, comment: text });
  return t('tui:saved');
};

/** A tier for a somatic sample, else a class. The suggestion is marked and never chosen beforehand. */
async function chooseClass({ t, choose }: Environment, title: string, { acmg, amp, classified }: Worksheet) {
  const mark = (isSuggested: boolean) => (isSuggested ? t('tui:classify.suggested') : '');
  if (amp) {
    const earlier = classified?.clinical_relevance ?? undefined;
    const choices = RELEVANCE_NUMERALS.map((label, at) => ({
      label,
      value: at + 1,
      detail: mark(at + 1 === amp.suggested_tier),
    }));
    const clinical_relevance = await choose({ title, choices, initial: earlier });
    return (
      clinical_relevance && {
        values: { clinical_relevance },
        isChange: (earlier ?? clinical_relevance) !== clinical_relevance,
      }
    );
  }
  const earlier: PathogenClass = classified?.pathogen_class ?? 'NOCLASS';
  const choices = PATHOGEN_CLASSES.map((value) => ({
    value,
    label: t(`mutations:class.${value}`),
    detail: mark(value === acmg?.suggested_class),
  }));
  const pathogen_class = await choose({ title, choices, initial: earlier });
  return (
    pathogen_class && {
      values: { pathogen_class },
      isChange: earlier !== 'NOCLASS' && earlier !== pathogen_class,
    }
  );
}

const classify: Action = async (environment, { id }, variant) => {
  const { client, t, ask } = environment;
  const request = { id, variant_id: variant.id };
  const worksheet = await client.api.classification.get(request);
  const name = [variant.gene, variant.cdna ?? formatAllele(variant)].filter(Boolean).join(' ');
  const chosen = await chooseClass(environment, t('tui:classify.title', { name }), worksheet);
  if (!chosen) return undefined;
  const reason = chosen.isChange ? await ask({ prompt: t('tui:classify.reason') }) : '';
  if (reason === undefined) return undefined;
  const conclusion = await ask({ prompt: t('tui:conclusion'), initial: worksheet.classified?.conclusion });
  if (conclusion === undefined) return undefined;
  await client.api.classification.classify({ ...request, ...chosen.values, reason, conclusion });
  return t('tui:saved');
};

/** The keys that work wherever a variant is at hand. */
export function variantBindings(
  environment: Environment,
  sample: Sample,
  variant: VariantRow | undefined,
): Binding[] {
  const run = (action: Action) => () =>
    variant && environment.act(() => action(environment, sample, variant));
  return [
    { keys: ['Space'], label: 'tui:keys.include', isHinted: true, run: run(toggleReport) },
    { keys: ['c'], label: 'tui:keys.classify', isHinted: true, run: run(classify) },
    {
      keys: ['p'],
      label: 'tui:keys.pileup',
      isHinted: true,
      run: () => variant && environment.open({ screen: 'pileup', sample, variant }),
    },
    { keys: ['m'], label: 'tui:keys.comment', run: run(comment) },
  ];
}
