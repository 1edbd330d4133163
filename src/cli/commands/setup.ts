import { translate } from '../../core/i18n/translate.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  command.action(async () => {
    const { describePrograms, ensurePrograms } = await import('../../pipeline/programs/setup.js');
    const { signal } = context;
    await ensurePrograms({ signal, say: (message) => context.say(translate(context.language, message)) });
    const programs = await describePrograms(signal);
    if (context.options.json) return context.print(JSON.stringify(programs, null, 2));
    for (const { name, version, path } of programs)
      context.print(`${name.padEnd(11)} ${version.padEnd(14)} ${path}`);
    context.say(context.t('commands/setup:ready'));
  });
};
