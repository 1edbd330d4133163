import type { Quote } from '../../core/contract/billing.js';
import { filesOfReadSets } from '../../core/fastq/group.js';
import { formatRoubles } from '../../core/format/values.js';
import { translate } from '../../core/i18n/translate.js';
import { allPages } from '../../core/sdk/lookups.js';
import { withServer, type Connected } from '../connect.js';
import type { Context } from '../context.js';
import { findProject } from '../find.js';
import { fields } from '../output/fields.js';
import { printTable } from '../output/table.js';
import type { AnalysisOptions } from './analyses.js';
import type { DestinationOptions } from './destination.js';
import { joiningNotice, matchExisting } from './existing.js';
import { sizeOfFiles, type PlannedItem } from './inputs.js';
import { batchExitCode } from './summary.js';

type Options = DestinationOptions & AnalysisOptions;

/** By item, in roubles. A sample that is there already with all its reads costs what a second request for it would. */
async function pricesOf(
  connected: Connected,
  planned: PlannedItem[],
  options: Options,
): Promise<Map<PlannedItem, number>> {
  const { api, t, language, say } = connected;
  const project = await findProject(connected, options.project ?? '');
  const samples = project
    ? await allPages((page) => api.samples.list({ ...page, project_id: project.id }))
    : [];
  const existing = matchExisting(planned, samples);
  const items = planned.filter(({ failure }) => !failure);
  for (const item of items) {
    const notice = joiningNotice(t, item, existing.get(item.name));
    if (notice) say(notice);
  }
  if ((await api.setups.settings()).is_free) {
    say(t('cli:dryRun.free'));
    return new Map(items.map((item) => [item, 0]));
  }
  if (!project || items.length === 0) {
    if (!project) say(t('cli:dryRun.noProject', { name: options.project ?? '' }));
    return new Map();
  }
  const idOf = ({ name, readSets }: PlannedItem) => {
    const sample = existing.get(name);
    return sample?.file_ids.length === filesOfReadSets(readSets).length ? sample.id : undefined;
  };
  const known = items.filter(idOf);
  const fresh = items.filter((item) => !idOf(item));
  const quote: Quote = await api.billing.quote({
    project_id: project.id,
    sample_ids: known.length > 0 ? known.flatMap((item) => idOf(item) ?? []) : undefined,
    sizes: await Promise.all(fresh.map(({ readSets }) => sizeOfFiles(filesOfReadSets(readSets)))),
    force: options.force,
    profile: options.profile,
  });
  const money = {
    cost: formatRoubles(quote.total, language),
    balance: formatRoubles(quote.balance, language),
  };
  say(t('cli:batch.price', { ...money, packages: quote.items.filter((item) => item.uses_package).length }));
  if (!quote.is_enough) say(t('core:billing.notEnough', money));
  if (options.panel ?? options.bed) say(t('cli:dryRun.otherPanel'));
  return new Map([...known, ...fresh].map((item, at) => [item, quote.items[at]?.price ?? 0]));
}

/** Prints a row for each read set, and with a project the price. It changes nothing. */
export async function showPlan(context: Context, items: PlannedItem[], options: Options): Promise<void> {
  const prices = options.project
    ? await withServer(context, (connected) => pricesOf(connected, items, options))
    : undefined;
  const sound = items.filter(({ failure }) => !failure);
  const rows = [];
  for (const item of sound)
    for (const [at, set] of item.readSets.entries())
      rows.push({
        sample: item.name,
        run: options.run ?? null,
        lane: set.lane,
        size: await sizeOfFiles(filesOfReadSets([set])),
        // On the first row alone, so that the column adds up.
        price: at === 0 ? (prices?.get(item) ?? null) : null,
        ...Object.fromEntries(
          (['R1', 'R2', 'I1', 'I2'] as const).map((track) => [track, set[track]?.path ?? null]),
        ),
        files: filesOfReadSets([set]).map(({ name }) => name),
      });
  printTable(context, rows, fields(context, ['sample', 'run', 'lane', 'size', 'price', 'files']));
  for (const { name, failure } of items)
    if (failure) context.say(`varya: ${name}: ${translate(context.language, failure)}`);
  context.setExitCode(batchExitCode(items));
}
