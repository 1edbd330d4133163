import { SITUATIONS, type Advice, type Situation } from '../../../core/contract/advice.js';
import { InputError } from '../../../core/errors.js';
import { plainText } from '../../../core/format/plain-text.js';
import { printDone } from '../../output/table.js';
import { oneOf, verb } from '../../verb.js';

interface Given {
  situation?: Situation;
  en?: string;
  ru?: string;
  reset?: boolean;
}

export const advice = verb<Given>(
  [oneOf('[situation]', SITUATIONS), '--en <text>', '--ru <text>', '--reset'],
  async (connected, { situation, en, ru, reset }) => {
    const { api, t, language } = connected;
    if (reset || en !== undefined || ru !== undefined) {
      if (!situation) throw new InputError('commands/reports:advice.needsSituation');
      const unset = reset ? null : undefined;
      const saved = await api.advice.update({ situation, en: en ?? unset, ru: ru ?? unset });
      return printDone(connected, saved, t('cli:done.saved'));
    }
    const { results } = await api.advice.list();
    const shown = results.filter((each) => each.situation === (situation ?? each.situation));
    if (connected.options.json) return connected.print(JSON.stringify(shown, null, 2));
    const lines = (each: Advice) => [`${each.situation}: ${each.when}`, `  ${plainText(each[language])}`];
    shown.flatMap(lines).forEach(connected.print);
  },
);
