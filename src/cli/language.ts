import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isLanguage, type Language } from '../core/i18n/languages.js';
import { settingsFolder } from '../core/node/folders.js';

function flagValue(args: string[]): string | undefined {
  const joined = args.find((arg) => arg.startsWith('--lang='));
  return (
    joined?.slice('--lang='.length) ??
    (args.includes('--lang') ? args[args.indexOf('--lang') + 1] : undefined)
  );
}

/** Read directly, since loading conf would double the time of `--help`. */
function savedLanguage(): Language | undefined {
  try {
    const { language } = JSON.parse(readFileSync(join(settingsFolder(), 'config.json'), 'utf8')) as {
      language?: unknown;
    };
    return isLanguage(language) ? language : undefined;
  } catch {
    return undefined;
  }
}

/** Help is translated too, so the language is needed before the arguments are parsed. */
export function chooseLanguage(args: string[], env = process.env): Language {
  const chosen = [flagValue(args), env.VARYA_LANG].find(isLanguage) ?? savedLanguage();
  return chosen ?? (/^ru([_.]|$)/i.test(env.LC_ALL || env.LC_MESSAGES || env.LANG || '') ? 'ru' : 'en');
}
