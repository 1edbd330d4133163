import { realpath } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, toFailure } from '../../core/errors.js';
import { translate } from '../../core/i18n/translate.js';
import { commaList, wholeNumber } from '../arguments.js';
import { addAnalysisOptions, type AnalysisOptions } from '../batch/analyses.js';
import type { PlannedItem } from '../batch/inputs.js';
import { addPeople, planReads } from '../batch/sheets.js';
import { batchExitCode } from '../batch/summary.js';
import { uploadBatch } from '../batch/upload-batch.js';
import { withServer, type Connected } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { requireProject } from '../find.js';
import { findByEnding, listRuns, openLedger, type Ledger } from '../watch/runs.js';

interface WatchOptions extends AnalysisOptions {
  project: string;
  marker: string;
  sheet?: string;
  patients?: string;
  control?: string[];
  interval: number;
  once?: boolean;
  skipExisting?: boolean;
}

/** BCL Convert writes it, in `Logs`, after the last FASTQ file. */
const DEFAULT_MARKER = 'FastqComplete.txt';

async function fileOfRun(folder: string, name: string | undefined): Promise<string | undefined> {
  if (name === undefined || isAbsolute(name)) return name;
  const [path] = await findByEnding(folder, name);
  if (!path) throw new InputError('core:file.missing', { path: join(folder, name) });
  return path;
}

async function takeRun(
  connected: Connected,
  folder: string,
  run: string,
  options: WatchOptions,
): Promise<PlannedItem[]> {
  const { items } = await planReads(connected, [folder], { sheet: await fileOfRun(folder, options.sheet) });
  await addPeople(connected, items, { patients: await fileOfRun(folder, options.patients) });
  const control = options.control?.filter((name) => items.some((item) => item.name === name));
  await uploadBatch(connected, items, { ...options, control, run, analyze: true });
  return items;
}

/** One look at the folder. It gives the exit code that `--once` ends with. */
async function sweep(
  connected: Connected,
  root: string,
  ledger: Ledger,
  options: WatchOptions,
): Promise<number> {
  const { t, language, signal } = connected;
  let exitCode: number = EXIT.done;
  for (const run of await listRuns(root)) {
    const folder = join(root, run);
    try {
      if (ledger.has(run) || (await findByEnding(folder, options.marker)).length === 0) continue;
      const items = options.skipExisting ? [] : await takeRun(connected, folder, run, options);
      const failed = items.filter(({ failure }) => failure);
      for (const { name, failure } of failed)
        connected.say(`varya: ${run}: ${name}: ${translate(language, failure!)}`);
      exitCode ||= batchExitCode(items);
      // A sample that needs mending is left to a person. Any other fault may pass, so the run is tried again.
      if (failed.some(({ failure }) => failure?.kind !== 'input')) continue;
      const entry = {
        finished: new Date().toISOString(),
        samples: items.length - failed.length,
        failed: failed.map(({ name }) => name),
      };
      ledger.set(run, entry);
      connected.print(
        connected.options.json
          ? JSON.stringify({ run, ...entry })
          : t('commands/watch:taken', {
              run: JSON.stringify(run),
              samples: entry.samples,
              failed: failed.length,
            }),
      );
    } catch (error) {
      const failure = toFailure(error);
      if (signal.aborted || failure.kind === 'unauthorised') throw error;
      connected.say(`varya: ${run}: ${translate(language, failure)}`);
      exitCode ||= EXIT[failure.kind];
    }
  }
  return exitCode;
}

async function watch(connected: Connected, given: string, options: WatchOptions): Promise<void> {
  const { api, t, signal } = connected;
  const root = await realpath(given);
  const project = await requireProject(connected, options.project);
  if (!connected.options.yes && !options.skipExisting && !(await api.setups.settings()).is_free)
    throw new InputError('commands/watch:needsYes');
  const ledger = openLedger(
    root,
    connected.isHomeOwner ? connected.home : connected.client.server,
    String(project.id),
  );
  const settled = { ...options, project: `#${project.id}` };
  if (options.once || options.skipExisting)
    return connected.setExitCode(await sweep(connected, root, ledger, settled));
  connected.say(t('commands/watch:started', { folder: root, marker: options.marker, ledger: ledger.path }));
  try {
    for (;;) {
      await sweep(connected, root, ledger, settled);
      await sleep(options.interval * 1000, undefined, { signal });
    }
  } catch (error) {
    // Being stopped is how a service ends.
    if (!signal.aborted) throw error;
  }
}

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<dir>', t('commands/watch:dir'))
    .requiredOption('--project <name>', t('commands/watch:project'))
    .option('--marker <file>', t('commands/watch:marker'), DEFAULT_MARKER)
    .option('--sheet <file>', t('commands/watch:sheet'))
    .option('--patients <file>', t('commands/watch:patients'))
    .option('--control <samples>', t('cli:destination.control'), commaList)
    .option('--interval <seconds>', t('commands/watch:interval'), wholeNumber(t, 1, 86_400), 60)
    .option('--once', t('commands/watch:once'))
    .option('--skip-existing', t('commands/watch:skipExisting'));
  addAnalysisOptions(command, t, { canForce: false }).action((dir: string, options: WatchOptions) =>
    withServer(context, (connected) => watch(connected, dir, options), { mayRestart: true }),
  );
};
