import { Option } from 'commander';
import { translate } from '../../core/i18n/translate.js';
import type { DefineCommand } from '../context.js';

interface Options {
  reference?: string;
  genes?: string;
  clinvar?: string;
  transcripts: 'main' | 'all';
  prefer?: string;
  sample?: string;
  format?: 'tsv' | 'vcf';
  out?: string;
}

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<vcf>', t('commands/annotate:vcf'))
    .option('--reference <name|fasta>', t('commands/annotate:reference'))
    .option('--genes <gff3>', t('commands/annotate:genes'))
    .option('--clinvar <vcf>', t('commands/annotate:clinvar'))
    .addOption(
      new Option('--transcripts <which>', t('commands/annotate:transcripts'))
        .choices(['main', 'all'])
        .default('main'),
    )
    .option('--prefer <ids>', t('commands/annotate:prefer'))
    .option('--sample <name>', t('commands/annotate:sample'))
    .addOption(new Option('--format <format>', t('commands/annotate:format')).choices(['tsv', 'vcf']))
    .option('-o, --out <file>', t('commands/annotate:output'))
    .action(async (vcf: string, options: Options) => {
      const { home, signal, language } = context;
      const [{ resolveReference }, { annotateFile }] = await Promise.all([
        import('../../pipeline/references/registry.js'),
        import('../../pipeline/annotate-file.js'),
      ]);
      const reference = await resolveReference(home, options, signal);
      if (!reference.sources.some(({ kind }) => kind === 'genes'))
        context.say(t('commands/annotate:noGenes'));
      const output = options.out === '-' ? undefined : options.out;
      const isJson = context.options.json && output === undefined;
      const summary = await annotateFile(
        {
          input: { path: vcf, name: vcf === '-' ? 'stdin' : vcf },
          reference,
          format: options.format ?? (isJson ? 'json' : /\.vcf(\.b?gz)?$/i.test(output ?? '') ? 'vcf' : 'tsv'),
          transcripts: options.transcripts,
          preferred: options.prefer?.split(/[\s,]+/).filter(Boolean) ?? [],
          sample: options.sample,
          output,
        },
        { home, signal },
      );
      const warnings = summary.warnings.map((message) => translate(language, message));
      for (const warning of warnings) context.say(warning);
      if (output === undefined) return;
      if (context.options.json) context.print(JSON.stringify({ output, ...summary, warnings }, null, 2));
      else context.say(t('commands/annotate:done', { count: summary.alleles, file: output }));
    });
};
