import { plainText } from '../../core/format/plain-text.js';
import { withServer } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { requireProject, requireSample } from '../find.js';
import { printTable } from '../output/table.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<project>', t('commands/identity:project'))
    .option('--sample <name>', t('commands/identity:sample'))
    .option('--run <name>', t('commands/identity:run'))
    .action(async (projectName: string, { sample, run }: { sample?: string; run?: string }) => {
      const check = await withServer(context, async (connected) => {
        const project = await requireProject(connected, projectName);
        const sample_id =
          sample === undefined ? undefined : (await requireSample(connected, sample, project)).id;
        return connected.api.identity.check({ id: project.id, sample_id, run }, { signal: context.signal });
      });
      if (context.options.json) return context.print(JSON.stringify(check, null, 2));
      const { findings, ...counts } = check;
      if (process.stdout.isTTY) for (const { detail } of findings) context.print(plainText(detail));
      else
        printTable(context, findings, [
          { key: 'kind', label: '', value: (row) => row.kind },
          { key: 'sample', label: '', value: (row) => row.sample.name },
          { key: 'other', label: '', value: (row) => row.other?.name },
          ...(['relation', 'relatedness', 'concordance', 'sites'] as const).map((key) => ({
            key,
            label: '',
            value: (row: (typeof findings)[number]) => row.pair?.[key],
          })),
          { key: 'detail', label: '', value: (row) => row.detail },
        ]);
      context.say(t('commands/identity:summed', { ...counts, findings: findings.length }));
    });
};
