import { useState, type ReactNode } from 'react';
import { DISK_PARTS, type ProjectUse } from '../../core/contract/disk.js';
import { describePreview, describeRetention, parseKeptDays } from '../../core/format/disk.js';
import { formatBytes } from '../../core/format/values.js';
import { ListScreen, useSearch } from '../components/ListScreen.js';
import { useEnvironment, type Environment } from '../environment.js';
import { useLoad } from '../use-load.js';

async function setRetention({ client, t, language, ask, confirm }: Environment): Promise<string | undefined> {
  const { disk } = client.api;
  const was = await disk.retention({});
  const typed = await ask({ prompt: t('disk:retention.prompt') });
  if (typed === undefined) return undefined;
  const days = parseKeptDays(typed);
  if (days !== null) {
    const lines = describePreview(await disk.previewRetention({ days }), language);
    if (!(await confirm([...lines, t('disk:retention.question', { days })].join(' ')))) return undefined;
  }
  await disk.setRetention({ days, was });
  return describeRetention(days, t);
}

/** What each project takes up, and how long reads are kept. */
export function DiskScreen(): ReactNode {
  const environment = useEnvironment();
  const { client, t, language, act } = environment;
  const query = useSearch();
  const [total, setTotal] = useState<number>();
  const { data: retention } = useLoad((signal) => client.api.disk.retention({}, { signal }));
  return (
    <ListScreen<ProjectUse>
      query={query}
      subtitle={total === undefined ? '' : t('disk:total', { size: formatBytes(total, language) })}
      empty={t('tui:noProjects')}
      fetchPage={async (page, signal) => {
        const found = await client.api.disk.usage({ ...page, search: query.text }, { signal });
        setTotal(found.total.size);
        const { unmeasured } = found;
        return { ...found, warnings: unmeasured > 0 ? [t('disk:unmeasured', { results: unmeasured })] : [] };
      }}
      columns={[
        { label: t('core:field.project'), text: ({ name }) => name, maxWidth: 32 },
        ...DISK_PARTS.map((part) => ({
          label: t(`disk:column.${part}`),
          text: (project: ProjectUse) => formatBytes(project[part], language),
          isNumeric: true,
        })),
      ]}
      footnote={() => retention && describeRetention(retention.days, t)}
      bindings={() => [
        {
          keys: ['e'],
          label: 'disk:retention.key',
          isHinted: true,
          run: () => act(() => setRetention(environment)),
        },
      ]}
    />
  );
}
