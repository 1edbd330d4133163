import type { DefineCommand } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { onHome, printFaults } from '../maintenance.js';

export const define: DefineCommand = (command, context) => {
  const { t, say } = context;
  command.option('--quick', t('commands/verify:quick')).action(async ({ quick }: { quick?: boolean }) => {
    const { verify } = await import('../../server/integrations/backup/verify.js');
    const findings = await onHome(context, 'verify', (config, options) =>
      verify(config, { ...options, quick }),
    );
    const { files, compared, links, missing, changed, orphaned } = findings;
    if (context.options.json) context.print(JSON.stringify(findings, null, 2));
    else printFaults(context, { missing, changed, orphaned });
    const counts = { missing: missing.length, changed: changed.length, orphaned: orphaned.length };
    say(t('commands/verify:done', { files, compared, ...counts }));
    if (links > 0) say(t('backup:links', { links }));
    // An orphan only takes room.
    if (counts.missing + counts.changed > 0) context.setExitCode(EXIT.failed);
  });
};
