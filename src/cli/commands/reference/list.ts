import { plainText } from '../../../core/format/plain-text.js';
import { translate } from '../../../core/i18n/translate.js';
import type { DefineCommand } from '../../context.js';

export const define: DefineCommand = (command, context) => {
  command.action(async () => {
    const { describeReferences } = await import('../../../pipeline/references/describe.js');
    const references = (await describeReferences(context.home)).map(({ problem, ...rest }) => ({
      ...rest,
      problem: problem && translate(context.language, problem),
    }));
    if (context.options.json) return context.print(JSON.stringify(references, null, 2));
    if (references.length === 0) context.say(context.t('references:none'));
    for (const { name, assembly, parts, problem } of references) {
      context.print(assembly === null || assembly === name ? name : `${name} (${assembly})`);
      const width = (field: 'part' | 'version') => Math.max(...parts.map((part) => part[field].length));
      for (const { part, version, files, regions } of parts) {
        const where =
          files.length === 1 ? files[0] : context.t('commands/reference:list.files', { count: files.length });
        const cut = regions ? ` (${context.t('commands/reference:list.cut')})` : '';
        context.print(
          plainText(`  ${part.padEnd(width('part'))}  ${version.padEnd(width('version'))}  ${where}${cut}`),
        );
      }
      if (problem) context.print(`  ${plainText(context.t('commands/reference:list.problem', { problem }))}`);
    }
  });
};
