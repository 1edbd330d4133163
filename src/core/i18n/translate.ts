import { createInstance } from 'i18next';
import coreEn from '../../../locales/en/core.json' with { type: 'json' };
import coreRu from '../../../locales/ru/core.json' with { type: 'json' };
import { DEFAULT_LANGUAGE, type Language } from './languages.js';

export { DEFAULT_LANGUAGE, isLanguage, LANGUAGES, type Language } from './languages.js';

/** `namespace:path.to.text`, found in `locales/<language>/<namespace>.json`. */
export type MessageKey = `${string}:${string}`;
export type MessageParams = Record<string, string | number | Message>;

/** A text not yet put in a language. It is plain data, so it can cross from a worker to a reader. */
export interface Message {
  key: MessageKey;
  params?: MessageParams;
}

export type Translate = (key: MessageKey, params?: MessageParams) => string;
type MessageSource = (language: Language, namespace: string) => object | undefined;

export const i18n = createInstance();
void i18n.init({
  lng: DEFAULT_LANGUAGE,
  fallbackLng: DEFAULT_LANGUAGE,
  defaultNS: 'core',
  resources: { en: { core: coreEn }, ru: { core: coreRu } },
  // Whoever shows a text escapes it for its own medium.
  interpolation: { escapeValue: false },
  initAsync: false,
});

let messageSource: MessageSource | undefined;

/** Says where namespaces other than `core` come from. Each is asked for on first use. */
export function setMessageSource(source: MessageSource): void {
  messageSource = source;
}

function ensureLoaded(language: Language, namespace: string): void {
  const bundle = !i18n.hasResourceBundle(language, namespace) && messageSource?.(language, namespace);
  if (bundle) i18n.addResourceBundle(language, namespace, bundle);
}

/** All of a namespace whose texts are not nested. */
export function textsOf(language: Language, namespace: string): Record<string, string> {
  ensureLoaded(language, namespace);
  return i18n.getResourceBundle(language, namespace) as Record<string, string>;
}

export function hasText(language: Language, key: MessageKey): boolean {
  ensureLoaded(language, key.slice(0, key.indexOf(':')));
  return i18n.exists(key, { lng: language });
}

export function translate(language: Language, { key, params = {} }: Message): string {
  ensureLoaded(language, key.slice(0, key.indexOf(':')));
  const replace = Object.fromEntries(
    Object.entries(params).map(([name, value]) => [
      name,
      typeof value === 'object' ? translate(language, value) : value,
    ]),
  );
  const count = typeof params.count === 'number' ? params.count : undefined;
  return i18n.t(key, { lng: language, replace, count });
}

export function translator(language: Language): Translate {
  return (key, params) => translate(language, { key, params });
}
