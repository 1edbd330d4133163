import { once } from 'node:events';
import { allPages } from '../../../core/sdk/lookups.js';
import { commaList } from '../../arguments.js';
import { withServer } from '../../connect.js';
import type { DefineCommand } from '../../context.js';
import { requireProject, requireSample } from '../../find.js';
import { BRIEF_COLUMNS, variantLines } from '../../output/variant-table.js';

/** Aligning needs every row in memory. Past this, a terminal gets the streamed TSV too. */
const MOST_ALIGNED_ROWS = 5000;

interface ListOptions {
  project?: string;
  filter?: string;
  sort?: string[];
  columns?: string[];
}

export const define: DefineCommand = (command, context) => {
  const { t, signal } = context;
  command
    .argument('<sample>', t('commands/variants:list.sample'))
    .option('--project <name>', t('commands/variants:list.project'))
    .option('--filter <expression>', t('commands/variants:list.filter'))
    .option('--sort <columns>', t('commands/variants:list.sort'), commaList)
    .option('--columns <columns>', t('commands/variants:list.columns'), commaList)
    .action((name: string, { project, filter, sort, columns }: ListOptions) =>
      withServer(context, async (connected) => {
        const { api } = connected;
        const sample = await requireSample(
          connected,
          name,
          project ? await requireProject(connected, project) : undefined,
        );
        const selection = { sample_id: sample.id, filter, ordering: sort };
        const { count, warnings } = await api.variants.list({ ...selection, page_size: 1 }, { signal });
        warnings.forEach(context.say);

        if (process.stdout.isTTY && !context.options.json && !columns && count <= MOST_ALIGNED_ROWS) {
          const rows = await allPages((page) => api.variants.list({ ...selection, ...page }, { signal }));
          return variantLines(rows, BRIEF_COLUMNS, context.language).forEach(context.print);
        }
        const format = context.options.json ? 'json' : 'tsv';
        const { body } = await api.variants.download({ ...selection, format, columns }, { signal });
        for await (const chunk of body)
          if (!process.stdout.write(chunk)) await once(process.stdout, 'drain', { signal });
      }),
    );
};
