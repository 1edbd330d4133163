import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError, type Failure } from '../../../core/errors.js';
import { formatBytes, formatDuration } from '../../../core/format/values.js';
import { translate } from '../../../core/i18n/translate.js';
import type { FetchRequest, Plan } from '../../../pipeline/references/fetch/plan.js';
import { confirm } from '../../confirm.js';
import type { Context } from '../../context.js';
import { EXIT } from '../../exit-codes.js';

export interface DownloadOptions {
  only?: string[];
  skip?: string[];
  regions?: string;
  mirror?: string;
  dryRun?: boolean;
  /** Builds the aligner's index of the genome now, which spares the first analysis the wait. */
  bwaIndex?: boolean;
}

const PROGRESS_EVERY_MS = 15_000;

/** The options that `fetch` and `update` share. */
export function addDownloadOptions(command: Command, { t }: Context): Command {
  const list = (text: string) => text.replaceAll('-', '_').split(',');
  const url = (text: string) => {
    if (!/^https?:\/\//.test(text) || !URL.canParse(text))
      throw new InvalidArgumentError(t('commands/reference:fetch.badMirror'));
    return text;
  };
  return command
    .option('--only <parts>', t('commands/reference:fetch.only'), list)
    .option('--skip <parts>', t('commands/reference:fetch.skip'), list)
    .option('--regions <exons|all|bed>', t('commands/reference:fetch.regions'))
    .addOption(
      new Option('--mirror <url>', t('commands/reference:fetch.mirror')).env('VARYA_MIRROR').argParser(url),
    )
    .option('--dry-run', t('commands/reference:fetch.dryRun'));
}

function sayPlan(plan: Plan, { t, say, language }: Context): void {
  const size = (bytes: number) => formatBytes(bytes, language);
  for (const { published, downloadBytes } of plan.parts)
    say(`  ${published.name.padEnd(15)} ${size(downloadBytes).padStart(12)}`);
  say(
    t('commands/reference:fetch.plan', {
      download: size(plan.downloadBytes),
      disk: size(plan.diskBytes),
      free: size(plan.freeBytes),
      memory: size(plan.memoryBytes),
      time: formatDuration(plan.seconds),
    }),
  );
  if (plan.parts.some(({ published, cut }) => published.cut && cut === 'exons'))
    say(t('commands/reference:fetch.exonsHint'));
}

async function install(plan: Plan, context: Context) {
  const { installPlan } = await import('../../../pipeline/references/fetch/install.js');
  const { t, say, language, home, signal } = context;
  let received = 0;
  let saidAt = Date.now();
  const onBytes = (bytes: number) => {
    received += bytes;
    if (Date.now() - saidAt < PROGRESS_EVERY_MS) return;
    saidAt = Date.now();
    say(
      t('commands/reference:fetch.progress', {
        done: formatBytes(received, language),
        total: formatBytes(plan.downloadBytes, language),
      }),
    );
  };
  return installPlan(home, plan, { signal, onBytes }, ({ published }) =>
    say(t('commands/reference:fetch.part', { part: published.name })),
  );
}

async function buildBwaIndex(name: string, { t, say, language, home, signal }: Context): Promise<void> {
  const { ensurePrograms } = await import('../../../pipeline/programs/setup.js');
  const { existingBwaIndex, maskOf, prepareAlignerIndex } =
    await import('../../../pipeline/references/indexes.js');
  const { resolveReference } = await import('../../../pipeline/references/registry.js');
  await ensurePrograms({ signal, say: (message) => say(translate(language, message)) });
  const reference = await resolveReference(home, { reference: name }, signal);
  const mask = await maskOf(reference, { home, signal });
  if (existingBwaIndex(reference, mask, home)) return;
  say(t('commands/reference:fetch.indexing'));
  await prepareAlignerIndex('bwa', reference, mask, { home, signal });
}

/** Says what a download takes, asks, and installs. */
export async function runDownload(
  request: FetchRequest,
  options: DownloadOptions,
  context: Context,
): Promise<void> {
  const { planFetch } = await import('../../../pipeline/references/fetch/plan.js');
  const { t, say, home, signal, language } = context;
  const { only, skip, regions, mirror, dryRun } = options;
  const plan = await planFetch(home, { ...request, only, skip, regions }, { mirror, signal });
  const { name, parts, current, unavailable, ...needs } = plan;
  const explain = ({ part, failure }: { part: string; failure: Failure }) => ({
    part,
    reason: translate(language, failure),
  });
  for (const entry of unavailable) say(t('commands/reference:fetch.failed', explain(entry)));

  let outcome = { installed: [] as string[], failed: unavailable };
  if (parts.length > 0) {
    sayPlan(plan, context);
    if (!dryRun && plan.diskBytes > plan.freeBytes)
      throw new InputError('commands/reference:fetch.noRoom', { home });
    if (!dryRun && (await confirm(context, t('commands/reference:fetch.question'))))
      outcome = await install(plan, context);
  }
  const { installed, failed } = outcome;
  for (const entry of failed.slice(unavailable.length))
    say(t('commands/reference:fetch.failed', explain(entry)));
  if (installed.length > 0)
    say(
      t(`commands/reference:${request.isUpdate ? 'update' : 'fetch'}.done`, {
        name,
        parts: installed.join(', '),
      }),
    );
  if (failed.length > 0) {
    say(t('commands/reference:fetch.resume'));
    context.setExitCode(installed.length + current.length > 0 || dryRun ? EXIT.partial : EXIT.failed);
  } else if (parts.length === 0) say(t('commands/reference:fetch.upToDate', { name }));

  const hasGoneAhead = !dryRun && (parts.length === 0 || installed.length > 0);
  if (options.bwaIndex && hasGoneAhead && [...installed, ...current].includes('genome'))
    await buildBwaIndex(name, context);

  const planned = parts.map(({ published }) => published.name);
  if (context.options.json)
    context.print(
      JSON.stringify({ name, planned, ...needs, current, installed, failed: failed.map(explain) }, null, 2),
    );
}
