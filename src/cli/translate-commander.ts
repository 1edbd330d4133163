import type { Command } from 'commander';
import type { MessageKey, Translate } from '../core/i18n/translate.js';

const TITLES: Record<string, MessageKey | undefined> = {
  'Usage:': 'cli:help.usage',
  'Arguments:': 'cli:help.arguments',
  'Options:': 'cli:help.options',
  'Global Options:': 'cli:help.globalOptions',
  'Commands:': 'cli:help.commands',
};

/** Commander has no messages to replace, so its English sentences are recognised and said again. */
const SENTENCES: [RegExp, MessageKey][] = [
  [/^error: unknown command '(.*)'$/, 'cli:usage.unknownCommand'],
  [/^error: unknown option '(.*)'$/, 'cli:usage.unknownOption'],
  [/^error: missing required argument '(.*)'$/, 'cli:usage.missingArgument'],
  [/^error: required option '(.*)' not specified$/, 'cli:usage.missingOption'],
  [/^error: option '(.*)' argument missing$/, 'cli:usage.missingValue'],
  [/^error: option '(.*)' argument '(.*)' is invalid\. Allowed choices are (.*)\.$/, 'cli:usage.badChoice'],
  [/^error: option '(.*)' argument '(.*)' is invalid\. (.*)$/, 'cli:usage.badValue'],
  [/^error: option '(.*)' cannot be used with option '(.*)'$/, 'cli:usage.conflict'],
  [/^error: too many arguments/, 'cli:usage.tooManyArguments'],
  [/^\(Did you mean (?:one of )?(.*)\?\)$/, 'cli:usage.suggestion'],
];

function translateSentence(sentence: string, t: Translate): string {
  for (const [pattern, key] of SENTENCES) {
    const [matched, name = '', value = '', detail = ''] = pattern.exec(sentence) ?? [];
    if (matched) return t(key, { name, value, detail });
  }
  return sentence;
}

/** Puts commander's own help headings and usage errors in the person's language. */
export function translateCommander(program: Command, t: Translate): Command {
  return program
    .helpOption('-h, --help', t('cli:options.help'))
    .helpCommand('help [command]', t('cli:options.help'))
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) => command.name(),
      styleTitle: (title) => (TITLES[title] ? t(TITLES[title]) : title),
      styleOptionDescription: (text) =>
        text.replace('choices:', t('cli:help.choices')).replace('default:', t('cli:help.default')),
    })
    .configureOutput({
      outputError(text, write) {
        const sentences = text.trimEnd().split('\n');
        write(`varya: ${sentences.map((sentence) => translateSentence(sentence, t)).join(' ')}\n`);
      },
    });
}
