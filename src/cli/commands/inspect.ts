import { toFailure } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import { EMPTY_VALUE, formatNumber } from '../../core/format/values.js';
import { translate } from '../../core/i18n/translate.js';
import type { Inspection } from '../../genomics/formats/inspect.js';
import type { Context, DefineCommand } from '../context.js';
import { EXIT } from '../exit-codes.js';

function describe({ kind, warnings: _, ...facts }: Inspection, { t, language }: Context): string {
  const shown = (value: string | number | string[] | null) =>
    (typeof value === 'number' ? formatNumber(value, language) : [value ?? []].flat().join(', ')) ||
    EMPTY_VALUE;
  const params = Object.entries(facts as Record<string, Parameters<typeof shown>[0]>);
  const words = Object.fromEntries(params.map(([name, value]) => [name, shown(value)]));
  const hasEvents =
    'repeats' in facts && facts.deletions + facts.duplications + facts.other_sv + facts.repeats > 0;
  return t(`commands/inspect:kind.${kind}`, words) + (hasEvents ? t('commands/inspect:events', words) : '');
}

export const define: DefineCommand = (command, context) => {
  command.argument('<files...>', context.t('commands/inspect:files')).action(async (files: string[]) => {
    const { inspectFile } = await import('../../genomics/formats/inspect.js');
    const { language, options, signal } = context;
    const entries: object[] = [];
    let failures = 0;
    for (const file of files) {
      signal.throwIfAborted();
      try {
        const inspection = await inspectFile({ path: file === '-' ? './-' : file, name: file });
        const warnings = inspection.warnings.map((warning) => translate(language, warning));
        warnings.forEach((warning) => context.say(warning));
        entries.push({ file, ...inspection, warnings });
        if (!options.json) context.print(plainText(`${file}: ${describe(inspection, context)}`));
      } catch (error) {
        const failure = toFailure(error);
        if (failure.kind !== 'input') throw error;
        const text = translate(language, failure);
        context.say(`varya: ${text}`);
        entries.push({ file, kind: null, error: text });
        failures++;
      }
    }
    if (options.json) context.print(JSON.stringify(entries, null, 2));
    if (failures > 0) context.setExitCode(failures === files.length ? EXIT.input : EXIT.partial);
  });
};
