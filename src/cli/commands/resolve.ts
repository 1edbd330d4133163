import { toFailure } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import { translate } from '../../core/i18n/translate.js';
import type { ReferenceChoice } from '../../pipeline/references/registry.js';
import type { DefineCommand } from '../context.js';
import { EXIT } from '../exit-codes.js';

const SHOWN = [
  'query',
  'key',
  'gene',
  'transcript',
  'cdna',
  'protein',
  'func',
  'hgvs_g',
  'dbsnp',
  'clinvar_CLNSIG',
] as const;

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<variant...>', t('commands/resolve:variant'))
    .option('--reference <name|fasta>', t('commands/annotate:reference'))
    .option('--genes <gff3>', t('commands/annotate:genes'))
    .option('--clinvar <vcf>', t('commands/annotate:clinvar'))
    .action(async (queries: string[], choice: ReferenceChoice) => {
      const { home, signal, language } = context;
      const { resolveReference } = await import('../../pipeline/references/registry.js');
      const { resolveVariant } = await import('../../pipeline/resolve-variant.js');
      const { Annotator } = await import('../../genomics/annotation/annotator.js');
      const annotator = await Annotator.open(await resolveReference(home, choice, signal), { home });
      const rows = [];
      let failures = 0;
      try {
        for (const query of queries) {
          try {
            const { variants, warnings } = await resolveVariant(query, annotator, home);
            for (const warning of warnings) context.say(`${query}: ${translate(language, warning)}`);
            rows.push(...variants.map((variant) => ({ query, ...variant })));
          } catch (error) {
            const failure = toFailure(error);
            if (failure.kind !== 'input') throw error;
            context.say(`varya: ${translate(language, failure)}`);
            failures++;
          }
        }
      } finally {
        await annotator.close();
      }
      if (failures > 0) context.setExitCode(failures === queries.length ? EXIT.input : EXIT.partial);
      if (context.options.json) return context.print(JSON.stringify(rows, null, 2));
      if (rows.length > 0) context.print(SHOWN.join('\t'));
      for (const row of rows) context.print(SHOWN.map((key) => plainText(row[key] ?? '')).join('\t'));
    });
};
