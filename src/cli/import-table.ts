import { InputError } from '../core/errors.js';
import { commaList, positive } from './arguments.js';
import type { Context } from './context.js';
import { fields, type Field } from './output/fields.js';
import { printTable } from './output/table.js';
import type { Parameter } from './verb.js';

export const IMPORT_FLAGS: Parameter[] = [
  '--dry-run',
  { usage: '--skip-lines <lines>', parse: (text, t) => commaList(text).map((line) => positive(line, t)) },
  '--skip-bad',
];

export interface ImportFlags {
  file: string;
  dryRun?: boolean;
  skipLines?: number[];
  skipBad?: boolean;
}

interface Preview<Row> {
  rows: Row[];
  ignored_columns: string[];
  can_commit: boolean;
}

/** The preview, with the lines that it leaves out: those named, and with `--skip-bad` all that need attention. */
export async function previewImport<Row extends { line: number; needs_attention: boolean; errors: string[] }>(
  { say, t }: Context,
  { skipLines = [], skipBad }: ImportFlags,
  ask: (skip_lines: number[]) => Promise<Preview<Row>>,
): Promise<{ preview: Preview<Row>; skip_lines: number[] }> {
  const preview = await ask(skipLines);
  if (!skipBad || preview.can_commit) return { preview, skip_lines: skipLines };
  const bad = preview.rows.filter(
    ({ line, needs_attention }) => needs_attention && !skipLines.includes(line),
  );
  const lines = bad.map(({ line }) => line);
  for (const error of bad.flatMap(({ errors }) => errors)) say(error);
  say(t('cli:import.skipped', { lines: lines.join(', ') }));
  const skip_lines = [...skipLines, ...lines];
  return { preview: await ask(skip_lines), skip_lines };
}

/** Shows the rows of an import that is only tried, or that cannot go through. It says whether to go on and commit. */
export function reviewImport<Row>(
  context: Context,
  { file, dryRun }: ImportFlags,
  preview: Preview<Row>,
  columns: Field<Row>[],
): boolean {
  if (preview.ignored_columns.length > 0)
    context.say(context.t('cli:sheet.ignoredColumns', { file, columns: preview.ignored_columns.join(', ') }));
  if (preview.can_commit && !dryRun) return true;
  printTable(context, preview.rows, fields<Row>(context, columns));
  if (!preview.can_commit) throw new InputError('cli:import.refused', { file });
  return false;
}
