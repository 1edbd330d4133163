// A tumour's type, and a reviewer's verdicts on the criteria of a small variant.
import { type CbpLine, type OncogenicityLine, type AcmgLine } from '../../core/contract/classification.js';
import type { Sample } from '../../core/contract/samples.js';
import { STRENGTHS, type CriterionState, type Strength } from '../../core/variants/criteria.js';
import type { VariantRow } from '../../core/variants/variant.js';
import type { Choice } from '../dialogs.js';
import type { Environment } from '../environment.js';

/** Empty goes back to the suggestion. */
type Verdict = { score?: number; state?: CriterionState; strength?: Strength };
type Line = AcmgLine | CbpLine | OncogenicityLine;

function verdictsOf({ t }: Environment, line: Line): Choice<Verdict>[] {
  if ('max' in line)
    return Array.from({ length: line.max - line.min + 1 }, (_, at) => line.max - at).map((score) => ({
      value: { score },
      label: String(score),
    }));
  return [
    ...STRENGTHS.toReversed().map((strength) => ({
      value: { state: 'met' as const, strength },
      label: t(`acmg:strength.${strength}`),
    })),
    ...(['not_met', 'not_assessed'] as const).map((state) => ({
      value: { state },
      label: t(`acmg:state.${state}`),
    })),
  ];
}

export async function decideCriterion(
  environment: Environment,
  { id }: Sample,
  variant: VariantRow,
): Promise<string | undefined> {
  const { client, t, choose, ask } = environment;
  const request = { id, variant_id: variant.id };
  const { acmg, amp, oncogenicity } = await client.api.classification.get(request);
  const line = await choose<Line>({
    title: t('acmg:criteria'),
    choices: [...(acmg?.criteria ?? []), ...(amp?.criteria ?? []), ...(oncogenicity?.criteria ?? [])].map(
      (value) => ({
        value,
        label: `${value.code} ${('points' in value ? value.points : (value.decided ?? value.suggested).score) ?? ''}`,
        detail: value.title,
      }),
    ),
  });
  if (!line) return undefined;
  const { code, decided } = line;
  const asSuggested = { value: {}, label: t('acmg:cnv.asSuggested'), detail: line.suggested.evidence };
  const verdict = await choose<Verdict>({
    title: `${code}: ${line.title}`,
    choices: [asSuggested, ...verdictsOf(environment, line)],
  });
  if (!verdict) return undefined;
  const comment =
    verdict === asSuggested.value ? '' : await ask({ prompt: t('acmg:cnv.why'), initial: decided?.comment });
  if (comment === undefined) return undefined;
  await client.api.classification.decide({
    ...request,
    criteria: [{ code, ...verdict, comment }],
    was: { [code]: decided },
  });
  return t('tui:saved');
}

export async function chooseTumourType(
  { client, t, ask, choose }: Environment,
  { id }: Sample,
): Promise<string | undefined> {
  const { tumour_type: seen } = await client.api.samples.get({ id });
  const typed = (await ask({ prompt: t('acmg:tumourType.search'), initial: seen ?? '' }))?.trim();
  if (typed === undefined) return undefined;
  const { results, is_named } = await client.api.classification.tumourTypes({ search: typed });
  const other = typed
    ? { value: typed, label: t('acmg:tumourType.asTyped', { type: typed }) }
    : { value: null, label: t('acmg:tumourType.none') };
  const tumour_type = await choose<string | null>({
    title: t('acmg:tumourType.title'),
    choices: [...results.map(({ value }) => ({ value, label: value })), ...(is_named ? [] : [other])],
  });
  if (tumour_type === undefined) return undefined;
  await client.api.samples.update({ id, tumour_type, was: { tumour_type: seen } });
  return typed && tumour_type === typed && !is_named
    ? t('acmg:tumourType.unknown', { type: typed })
    : t('tui:saved');
}
