import { join } from 'node:path';
import { Help, type Command } from 'commander';
import { format, resolveConfig } from 'prettier';
import { textsOf } from '../src/cli/command-table.js';
import type { Context } from '../src/cli/context.js';
import { wholeProgram } from '../src/cli/program.js';
import { translator, type Language } from '../src/core/i18n/translate.js';

export const REFERENCE_PAGE = join(import.meta.dirname, '../docs/command-reference.md');

/** Declaring a command needs only its language. */
export const programIn = (language: Language): Promise<Command> =>
  wholeProgram({ language, t: translator(language) } as Context);

export const leavesOf = (command: Command): Command[] =>
  command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command];

export const pathOf = (command: Command): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

function parameterList(command: Command): string {
  const help = new Help();
  const items = [
    ...command.registeredArguments.map((argument) => [argument.name(), help.argumentDescription(argument)]),
    ...command.options.map((option) => [
      option.flags,
      help.optionDescription(option) + (option.mandatory ? ' (required)' : ''),
    ]),
  ];
  return items.map(([term, text = '']) => `- \`${term}\`: ${text.replace(/[<*_]/g, '\\$&')}`).join('\n');
}

function section(command: Command): string {
  const example = translator('en')(`${textsOf(command)}example`);
  const summary = command.description().replace(/^./, (letter) => letter.toUpperCase());
  const usage = `${pathOf(command)} ${command.usage()}`;
  return `## ${pathOf(command)}\n\n${summary}: \`${usage}\`\n\n\`\`\`sh\n${example}\n\`\`\`\n\n${parameterList(command)}`;
}

export async function commandReference(): Promise<string> {
  const program = await programIn('en');
  const page = [
    '# Command reference',
    '`npm run docs:commands` makes this page from `varya --help`. [The manual](README.md) explains how they work together.',
    `Every command takes:\n\n${parameterList(program)}`,
    ...leavesOf(program).map(section),
  ].join('\n\n');
  return format(page, { ...(await resolveConfig(REFERENCE_PAGE)), filepath: REFERENCE_PAGE });
}
