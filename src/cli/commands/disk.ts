import { DISK_PARTS, type ProjectUse } from '../../core/contract/disk.js';
import { describePreview, describeRetention, parseKeptDays } from '../../core/format/disk.js';
import { formatBytes } from '../../core/format/values.js';
import { requireConsent } from '../confirm.js';
import { fields } from '../output/fields.js';
import { printDone, printPages } from '../output/table.js';
import { LISTING, verb, type Listing } from '../verb.js';

export const verbs = {
  usage: verb<Listing>(LISTING, async (connected, { search }) => {
    const { api, t, language, say } = connected;
    const sizes = DISK_PARTS.map((key) => ({ key, label: t(`disk:column.${key}`) }));
    await printPages(
      connected,
      (page) => api.disk.usage({ ...page, search }),
      fields<ProjectUse>(connected, ['id', 'name', ...sizes]),
    );
    const { total, unmeasured } = await api.disk.usage({ search, page_size: 1 });
    say(t('disk:total', { size: formatBytes(total.size, language) }));
    if (unmeasured > 0) say(t('disk:unmeasured', { results: unmeasured }));
    say(describeRetention((await api.disk.retention({})).days, t));
  }),

  keep: verb<{ days?: string; dryRun?: boolean }>(['[days]', '--dry-run'], async (connected, given) => {
    const { api, t, language, say } = connected;
    const days = given.days === undefined ? undefined : parseKeptDays(given.days);
    const was = await api.disk.retention({});
    if (days === undefined) return printDone(connected, was, describeRetention(was.days, t));
    const preview = days === null ? undefined : await api.disk.previewRetention({ days });
    if (preview) describePreview(preview, language).forEach((line) => say(line));
    if (given.dryRun) return printDone(connected, { days, ...preview }, t('disk:preview.unchanged'));
    if (days !== null) await requireConsent(connected, t('disk:retention.question', { days }));
    await api.disk.setRetention({ days, was });
    printDone(connected, { days, ...preview }, describeRetention(days, t));
  }),
};
