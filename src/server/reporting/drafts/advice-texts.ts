// The laboratory's wording of the next steps, over Varya's own.
import { SITUATIONS, type advice, type Advice, type Situation } from '../../../core/contract/advice.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { LANGUAGES, translator, type Language } from '../../../core/i18n/translate.js';
import type { Database } from '../../platform/database/open.js';
import { runChange } from '../../platform/database/change.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context } from '../../platform/requests/handler.js';

export type AdviceTexts = Record<Situation, Pick<Advice, Language | 'is_own'>>;

const settingOf = (situation: Situation, language: Language) => `advice.${situation}.${language}`;

export async function loadAdvice(db: Database): Promise<AdviceTexts> {
  const rows = await db.selectFrom('settings').selectAll().where('name', 'like', 'advice.%').execute();
  const own = new Map(rows.map(({ name, value }) => [name, JSON.parse(value) as string | null]));
  const textsOf = (situation: Situation) => {
    const ownText = (language: Language) => own.get(settingOf(situation, language)) ?? null;
    const text = (language: Language) =>
      ownText(language) ?? translator(language)(`advice:text.${situation}`);
    return {
      en: text('en'),
      ru: text('ru'),
      is_own: LANGUAGES.some((language) => ownText(language) !== null),
    };
  };
  return Object.fromEntries(SITUATIONS.map((situation) => [situation, textsOf(situation)])) as AdviceTexts;
}

export const adviceView = (texts: AdviceTexts, situation: Situation, language: Language): Advice => ({
  situation,
  when: translator(language)(`advice:when.${situation}`),
  ...texts[situation],
});

export function saveAdvice(
  context: Context,
  { situation, was, ...texts }: ParsedInputOf<typeof advice.update>,
): Promise<Advice> {
  return runChange(context, async ({ db }) => {
    // Writing the row locks it against a colleague's edit.
    const write = (language: Language, text: string | null | undefined) => {
      const value = JSON.stringify(text ?? null);
      return db
        .insertInto('settings')
        .values({ name: settingOf(situation, language), value })
        .onConflict((conflict) =>
          conflict
            .column('name')
            .doUpdateSet((eb) => ({ value: text === undefined ? eb.ref('settings.value') : value })),
        )
        .execute();
    };
    for (const language of LANGUAGES) await write(language, undefined);
    requireNoConflict((await loadAdvice(db))[situation], texts, was);
    for (const language of LANGUAGES) await write(language, texts[language]);
    return adviceView(await loadAdvice(db), situation, context.language);
  });
}
