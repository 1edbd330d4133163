import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import {
  commandReference,
  leavesOf,
  pathOf,
  programIn,
  REFERENCE_PAGE,
} from '../../scripts/describe-commands.js';
import { textsOf } from '../../src/cli/command-table.js';
import { translator } from '../../src/core/i18n/translate.js';
import { varya } from '../support/cli.js';
import { scratch } from '../support/files.js';

/** As a shell would pass them, up to a redirection or a comment. */
const wordsOf = (line) =>
  line
    .replace(/ [>|#] .*/, '')
    .match(/(?:"[^"]*"|'[^']*'|\S)+/g)
    .map((word) => word.replace(/["']/g, ''));

describe.each(['en', 'ru'])('help in %s', (language) => {
  it('describes every command, argument and flag', async () => {
    const undescribed = leavesOf(await programIn(language)).flatMap((command) =>
      [
        command.description(),
        ...[...command.registeredArguments, ...command.options].map(({ description }) => description),
      ]
        .filter((text) => /^[\w.-]*$/.test(text) && text.includes('.'))
        .map((key) => `${pathOf(command)}: ${key}`),
    );
    expect(undescribed).toEqual([]);
  });

  it('is the same from --help, which the build has saved, as from the commands themselves', async () => {
    const options = { home: scratch(), env: { VARYA_LANG: language } };
    const [saved, made] = await Promise.all([varya(['--help'], options), varya(['help'], options)]);
    expect(saved).toMatchObject({ exitCode: 0, stdout: made.stdout });
    expect(saved.stdout).toContain(translator(language)('commands/watch:summary').slice(0, 30));
  });

  it('has an example for every command, which the command accepts', async () => {
    const program = await programIn(language);
    for (const command of leavesOf(program)) {
      let reached;
      command.action(() => void (reached = command));
      for (const line of translator(language)(`${textsOf(command)}example`).split('\n')) {
        const words = wordsOf(line);
        expect(words, pathOf(command)).toContain('varya');
        await program.parseAsync(words.slice(words.indexOf('varya') + 1), { from: 'user' });
      }
      expect(reached, pathOf(command)).toBe(command);
    }
  });
});

it('the command reference is current (npm run docs:commands)', async () => {
  expect(readFileSync(REFERENCE_PAGE, 'utf8')).toBe(await commandReference());
});
