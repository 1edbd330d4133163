import { Command, CommanderError, Option } from 'commander';
import { toFailure } from '../core/errors.js';
import { plainText } from '../core/format/plain-text.js';
import { LANGUAGES, translate, translator, type MessageKey } from '../core/i18n/translate.js';
import { resolveHome } from '../core/node/folders.js';
import { VERSION } from '../core/node/package.js';
import { COMMANDS } from './command-table.js';
import type { Context, DefineCommand, GlobalOptions } from './context.js';
import { EXIT } from './exit-codes.js';
import { chooseLanguage } from './language.js';
import { translateCommander } from './translate-commander.js';

/** How long a command may take to tidy up after Ctrl-C before the process ends regardless. */
const INTERRUPT_GRACE_MS = 15_000;

/** A hang-up is left to end the command alone, so that a dropped SSH connection cancels no analysis. */
function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.on(name, () => {
      controller.abort();
      setTimeout(() => process.exit(EXIT.interrupted), INTERRUPT_GRACE_MS).unref();
    });
  }
  return controller.signal;
}

async function addCommands(program: Command, context: Context, args: string[]): Promise<void> {
  const add = async (command: Command, texts: string, load: () => Promise<{ define: DefineCommand }>) => {
    const text = (name: string) => context.t(`${texts}${name}` as MessageKey);
    command.description(text('summary'));
    if (!args.includes(command.name())) return;
    command.addHelpText('after', `\n${context.t('cli:help.example')}\n  ${text('example')}`);
    (await load()).define(command, context);
  };
  for (const [name, entry] of Object.entries(COMMANDS)) {
    const command = program.command(name);
    const texts = `commands/${name}:` as const;
    if (typeof entry === 'function') {
      await add(command, texts, entry);
      continue;
    }
    command.description(context.t(`${texts}summary`));
    if (!args.includes(name)) continue;
    for (const [verb, load] of Object.entries(entry))
      await add(command.command(verb), `${texts}${verb}.`, load);
  }
}

/** Runs one command line and returns its exit code. */
export async function runProgram(args: string[]): Promise<number> {
  const language = chooseLanguage(args);
  const t = translator(language);
  const program = new Command('varya');
  let exitCode: number = EXIT.done;
  const context: Context = {
    language,
    t,
    signal: interruptSignal(),
    get options() {
      return program.opts<GlobalOptions>();
    },
    get home() {
      return resolveHome(this.options.home);
    },
    print: (line) => void process.stdout.write(`${line}\n`),
    say: (line) => void process.stderr.write(`${line.split('\n').map(plainText).join('\n')}\n`),
    setExitCode: (code) => void (exitCode = code),
  };

  translateCommander(program, t)
    .description(t('cli:summary'))
    .version(VERSION, '-V, --version', t('cli:options.version'))
    .option('--json', t('cli:options.json'))
    .addOption(new Option('--lang <language>', t('cli:options.lang')).choices(LANGUAGES))
    .addOption(new Option('--server <url>', t('cli:options.server')).env('VARYA_SERVER'))
    .addOption(new Option('--home <dir>', t('cli:options.home')).env('VARYA_HOME'))
    .option('--yes', t('cli:options.yes'))
    .exitOverride();

  try {
    await addCommands(program, context, args);
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.input;
    if (context.signal.aborted) return EXIT.interrupted;
    const failure = toFailure(error);
    context.say(`varya: ${translate(language, failure)}`);
    if (process.env.VARYA_DEBUG) console.error(error);
    return EXIT[failure.kind];
  }
}
