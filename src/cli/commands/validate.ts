import { stat } from 'node:fs/promises';
import { Option } from 'commander';
import { MUTATION_TYPES, PROFILES } from '../../core/analysis/kinds.js';
import { accuracyRows, type Accuracy, type Discordance } from '../../core/analysis/validation.js';
import { InputError } from '../../core/errors.js';
import { isImportableName } from '../../core/fastq/names.js';
import { formatNumber } from '../../core/format/values.js';
import { withServer } from '../connect.js';
import type { Context, DefineCommand } from '../context.js';
import { printTable, type TableColumn } from '../output/table.js';
import { scoreFiles, scoreSample, type Scored, type ValidateOptions } from '../validation/score.js';

function printFigures(context: Context, scored: Scored): void {
  const { t, language } = context;
  type Row = Accuracy & { type: string };
  const figure = (key: keyof Accuracy, decimals: number): TableColumn<Row> => ({
    key,
    label: t(`validation:field.${key}`),
    value: (row) => row[key],
    text: (row) => formatNumber(row[key], language, decimals),
    isNumeric: true,
  });
  printTable(context, accuracyRows(scored), [
    {
      key: 'type',
      label: t('validation:field.type'),
      value: (row) => row.type,
      text: (row) => t(`validation:type.${row.type}`),
    },
    ...(['tp', 'fp', 'fn'] as const).map((key) => figure(key, 0)),
    ...(['recall', 'precision', 'f_measure'] as const).map((key) => figure(key, 4)),
    // Last, since scripts read the others by their places.
    figure('tp_calls', 0),
  ]);
}

function printDiscordant(context: Context, rows: Discordance[]): void {
  const { t } = context;
  const column = (key: keyof Discordance, label: string): TableColumn<Discordance> => ({
    key,
    label,
    value: (row) => row[key],
  });
  printTable(context, rows, [
    column('kind', t('validation:field.kind')),
    { ...column('type', t('validation:field.type')), text: (row) => t(`validation:type.${row.type}`) },
    ...(['chrom', 'pos', 'ref', 'alt', 'hz', 'read_depth', 'ab'] as const).map((key) =>
      column(key, t(`columns:${key}`)),
    ),
    {
      ...column('reason', t('validation:field.reason')),
      text: (row) => t(`validation:reason.${row.reason}`),
    },
  ]);
}

function report(context: Context, scored: Scored, isList = false): void {
  const { t, say, language } = context;
  if (context.options.json) return context.print(JSON.stringify(scored, null, 2));
  if (isList) return printDiscordant(context, scored.discordant);
  printFigures(context, scored);
  say(t('validation:formulas'));
  const { profile, utility_versions: versions, skipped, discordant } = scored;
  say(
    t(`commands/validate:compared.${scored.testing_type}`, {
      bases: formatNumber(scored.compared_bases, language),
    }),
  );
  const programs = Object.entries(versions ?? {}).map((entry) => entry.join(' ').trim());
  if (profile) say(t('commands/validate:origin', { profile, programs: programs.join(', ') }));
  if (skipped > 0) say(t('commands/validate:skipped', { skipped }));
  if (discordant.length > 0) say(t('commands/validate:seeList'));
}

export const define: DefineCommand = (command, context) => {
  const option = (flags: string, name: string) => new Option(flags, context.t(`commands/validate:${name}`));
  command
    .argument('<calls>', context.t('commands/validate:calls'))
    .addOption(option('--truth <vcf>', 'truth').makeOptionMandatory())
    .addOption(option('--truth-sample <name>', 'truthSample'))
    .addOption(option('--confident <bed>', 'confident'))
    .addOption(option('--type <type>', 'type').choices(MUTATION_TYPES))
    .addOption(option('--list', 'list'))
    .addOption(option('--bed <file>', 'bed'))
    .addOption(option('--reference <name|fasta>', 'reference'))
    .addOption(option('--sample <name>', 'sample'))
    .addOption(option('--project <name>', 'project'))
    .addOption(option('--profile <profile>', 'profile').choices(PROFILES))
    .addOption(option('--comment <text>', 'comment'))
    .action(async (calls: string, options: ValidateOptions & { list?: boolean }) => {
      // With a project, the name is a sample's even if a folder here has it too.
      const found = options.project && !isImportableName(calls) ? null : await stat(calls).catch(() => null);
      if (!found && isImportableName(calls)) throw new InputError('core:file.missing', { path: calls });
      const scored = found
        ? await scoreFiles(context, calls, found.isDirectory(), options)
        : await withServer(context, (connected) => scoreSample(connected, calls, options));
      if (!options.confident) context.say(context.t('commands/validate:noConfident'));
      report(context, scored, options.list);
    });
};
