import type { VariantAnswer } from '../../../core/contract/cascade.js';
import { plainText } from '../../../core/format/plain-text.js';
import { wordAnswer } from '../../../core/format/variant-answer.js';
import { sampleOf } from '../../find.js';
import { printTable } from '../../output/table.js';
import { COLUMNS, ONE_SAMPLE, type OneSample, verb } from '../../verb.js';

export const ask = verb<OneSample & { variants: string[] }>(
  [...ONE_SAMPLE, '[variants...]', COLUMNS],
  async (connected, given) => {
    const { api, t, language } = connected;
    const { id } = await sampleOf(connected, given);
    const answers: VariantAnswer[] = [];
    for (const variant of given.variants.length > 0 ? given.variants : [undefined])
      answers.push(...(await api.cascade.ask({ id, variant }, connected)).results);
    if (answers.length === 0) connected.say(t('family:referral.none'));
    const inWords = (key: 'variant' | 'state' | 'ground') => ({
      key,
      label: t(`family:column.${key}`),
      value: (answer: VariantAnswer) => answer[key === 'variant' ? 'asked' : key],
      text: (answer: VariantAnswer) => wordAnswer(answer, language)[key],
    });
    const forScripts = (['key', 'zygosity', 'allele_depth', 'read_depth', 'limit'] as const).map((key) => ({
      key,
      label: key,
      value: (answer: VariantAnswer) => answer[key],
    }));
    if (process.stdout.isTTY && !connected.options.json)
      for (const answer of answers) connected.print(plainText(wordAnswer(answer, language).line));
    else
      printTable(connected, answers, [
        inWords('variant'),
        inWords('state'),
        inWords('ground'),
        ...forScripts,
      ]);
  },
);
