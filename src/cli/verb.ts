// A short way to declare a command that works on a server.
import { Argument, Option, type Command } from 'commander';
import { hasText, type Translate } from '../core/i18n/translate.js';
import { commaList } from './arguments.js';
import { textsOf } from './command-table.js';
import { withServer, type Connected } from './connect.js';
import type { Context, DefineCommand } from './context.js';

/** An argument such as `<sample>` or a flag such as `--project <name>`, alone or with its rules. */
export type Parameter =
  | string
  | {
      usage: string;
      choices?: readonly string[];
      parse?(text: string, t: Translate): unknown;
      isRequired?: boolean;
      default?: string;
    };

export const list = (usage: string): Parameter => ({ usage, parse: commaList });
export const oneOf = (usage: string, choices: readonly string[], fallback?: string): Parameter => ({
  usage,
  choices,
  default: fallback,
});

export const COLUMNS = list('--columns <columns>');
export const LISTING = ['--search <text>', COLUMNS];
export const ONE_SAMPLE = ['<sample>', '--project <name>'];

export interface Listing {
  search?: string;
}

export interface OneSample {
  sample: string;
  project?: string;
}

/** A parameter's help is the command's own text of its name, or else `cli:flags.<name>`, which commands share. */
export function declare(command: Command, { t, language }: Context, parameters: Parameter[]): Command {
  for (const each of parameters) {
    const rules = typeof each === 'string' ? { usage: each } : each;
    const made = rules.usage.startsWith('-') ? new Option(rules.usage) : new Argument(rules.usage);
    const own = `${textsOf(command)}${made.name()}` as const;
    made.description = t(hasText(language, own) ? own : `cli:flags.${made.name()}`);
    if (rules.choices) made.choices(rules.choices);
    if (rules.parse) made.argParser((text: string) => rules.parse?.(text, t));
    if (rules.default) made.default(rules.default);
    if (made instanceof Option) command.addOption(made.makeOptionMandatory(rules.isRequired ?? false));
    else command.addArgument(made);
  }
  return command;
}

/** `run` gets the arguments and the flags together, by name. */
export function localVerb<Input>(
  parameters: Parameter[],
  run: (context: Context, input: Input) => Promise<void> | void,
): DefineCommand {
  return (command, context) =>
    void declare(command, context, parameters).action(() => {
      const named = command.registeredArguments.map((argument, at) => [
        argument.name(),
        command.processedArgs[at],
      ]);
      const { columns: _forTheTable, ...flags } = command.opts();
      return run(context, { ...flags, ...Object.fromEntries(named) } as Input);
    });
}

export function verb<Input>(
  parameters: Parameter[],
  run: (connected: Connected, input: Input) => Promise<void>,
): DefineCommand {
  return localVerb<Input>(parameters, (context, input) =>
    withServer(context, (connected) => run(connected, input)),
  );
}
