import { useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import {
  DEFAULT_LANGUAGE,
  i18n,
  isLanguage,
  translator,
  type Language,
  type Translate,
} from '../../core/i18n/translate.js';
import { client } from './client.js';
import { toast } from './toast.js';

const LANGUAGE_KEY = 'varya.language';

/** The namespaces that the dashboard shows. A language's texts are fetched when it is first chosen. */
const LOCALE_FILES = import.meta.glob<object>(
  '../../../locales/*/{biomarkers,class-import,old-cases,copy-number,design,disk,start,web,admin,variants,columns,terms,qc,review,acmg,diseases,downloads,rules,mutations,annotation,validation,signing,faults,exchange,family,pairs,lift,series,umi,work,webhooks,tokens,sso}.json',
  {
    import: 'default',
  },
);

// A text that is missing would show as its key. The console says so, and the browser tests fail on that.
i18n.options.saveMissing = true;
i18n.on('missingKey', (_, namespace, key) => console.error(`Missing text ${namespace}:${key}`));

/** For code outside a component, such as a dialog's, which does not outlast a change of language. */
export const t: Translate = (key, params) => translator(client.language)(key, params);

export function savedLanguage(): Language {
  const saved = localStorage.getItem(LANGUAGE_KEY);
  return isLanguage(saved) ? saved : DEFAULT_LANGUAGE;
}

/** The login page needs only its own texts. */
let wantsAll = false;

async function loadTexts(language: Language): Promise<void> {
  await Promise.all(
    Object.entries(LOCALE_FILES).map(async ([path, load]) => {
      const [, folder, namespace = ''] = /(\w+)\/([\w-]+)\.json$/.exec(path) ?? [];
      if (folder === language && (wantsAll || namespace === 'web'))
        i18n.addResourceBundle(language, namespace, await load());
    }),
  );
}

export function loadAllTexts(): Promise<void> {
  wantsAll = true;
  return loadTexts(client.language);
}

export async function setLanguage(language: Language): Promise<void> {
  try {
    await loadTexts(language);
  } catch {
    return toast.error(t('core:error.locale'));
  }
  localStorage.setItem(LANGUAGE_KEY, language);
  client.language = language;
  document.documentElement.lang = language;
  await i18n.changeLanguage(language);
}

/** Renders the component again when the language changes. */
export function useLanguage(): { language: Language; t: Translate } {
  const chosen = useTranslation().i18n.language;
  return useMemo(() => {
    const language = isLanguage(chosen) ? chosen : DEFAULT_LANGUAGE;
    return { language, t: translator(language) };
  }, [chosen]);
}
