import { useState, type ReactNode } from 'react';
import type { VariantAnswer } from '../../core/contract/cascade.js';
import type { Sample } from '../../core/contract/samples.js';
import { wordAnswer } from '../../core/format/variant-answer.js';
import type { Language } from '../../core/i18n/languages.js';
import { sampleBindings } from '../actions/sample.js';
import { TextScreen } from '../components/TextScreen.js';
import { type Environment, useBodySize, useEnvironment } from '../environment.js';
import { type Line, heading, wrap } from '../text.js';
import { useLoad } from '../use-load.js';
import { pedigreeLines } from './pedigree-lines.js';

const COLOURS = { present: 'red', absent: 'green', not_assessable: 'yellow' } as const;

function answerLines(answers: VariantAnswer[], language: Language, width: number): Line[] {
  return answers.flatMap((answer) => {
    const { variant, state, ground } = wordAnswer(answer, language);
    return [
      ...wrap(`${variant}: ${state}`, width).map((text): Line => [{ text, color: COLOURS[answer.state] }]),
      ...wrap(ground, width - 2).map((text) => [`  ${text}`]),
    ];
  });
}

/** One that a relative's report includes, or any that is typed. */
async function chooseVariant(
  { client, t, ask, choose }: Environment,
  { id }: Sample,
): Promise<string | undefined> {
  const { results } = await client.api.cascade.reported({ id });
  const choices = [
    ...results.map(({ key, name, relatives }) => ({
      value: key,
      label: name,
      detail: t('family:ask.reportedIn', { names: relatives.join(', ') }),
    })),
    { value: '', label: t('family:ask.other') },
  ];
  const chosen = results.length > 0 ? await choose({ title: t('family:ask.title'), choices }) : '';
  return chosen === '' ? (await ask({ prompt: t('family:ask.variant') }))?.trim() || undefined : chosen;
}

async function editReferral(environment: Environment, sample: Sample): Promise<string | undefined> {
  const { client, t, choose } = environment;
  const { id, familial_variants: seen } = await client.api.samples.get({ id: sample.id });
  const choices = [
    { value: '', label: t('family:referral.add') },
    ...seen.map((value) => ({ value, label: `${t('family:referral.remove')}: ${value}` })),
  ];
  const removed = seen.length > 0 ? await choose({ title: t('family:referral.title'), choices }) : '';
  const added = removed === '' ? await chooseVariant(environment, sample) : undefined;
  if (!removed && !added) return undefined;
  const familial_variants = added ? [...seen, added] : seen.filter((each) => each !== removed);
  await client.api.samples.update({ id, familial_variants, was: { familial_variants: seen } });
  return t('tui:saved');
}

export function FamilyScreen({ sample }: { sample: Sample }): ReactNode {
  const environment = useEnvironment();
  const { client, t, language, act } = environment;
  const { width } = useBodySize();
  const [asked, setAsked] = useState<VariantAnswer[]>([]);
  const { id } = sample;
  const { data, error } = useLoad(
    (signal) =>
      Promise.all([client.api.families.get({ id }, { signal }), client.api.cascade.ask({ id }, { signal })]),
    { source: String(id) },
  );
  async function askAbout() {
    const variant = await chooseVariant(environment, sample);
    if (variant) setAsked((await client.api.cascade.ask({ id, variant })).results);
  }
  const plain = (text: string) => wrap(text, width).map((line): Line => [line]);
  const linesOf = ([family, referral]: NonNullable<typeof data>): Line[] => [
    ...(asked.length > 0 ? [heading(t('family:ask.title')), ...answerLines(asked, language, width), []] : []),
    heading(t('family:referral.title')),
    ...(referral.count > 0
      ? answerLines(referral.results, language, width)
      : plain(t('family:referral.none'))),
    ...(family.relatives.length > 0
      ? pedigreeLines(family, t, width)
      : [[], ...plain(t('family:noRelatives'))]),
    ...family.warnings.flatMap((warning) =>
      wrap(`! ${warning}`, width).map((text): Line => [{ text, color: 'yellow' }]),
    ),
  ];
  return (
    <TextScreen
      lines={data && linesOf(data)}
      error={error}
      bindings={[
        { keys: ['a'], label: 'family:keys.ask', isHinted: true, run: () => act(askAbout) },
        {
          keys: ['r'],
          label: 'family:keys.referral',
          isHinted: true,
          run: () => act(() => editReferral(environment, sample)),
        },
        ...sampleBindings(environment, sample),
      ]}
    />
  );
}
