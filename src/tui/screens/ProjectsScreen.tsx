import type { ReactNode } from 'react';
import type { Project } from '../../core/contract/projects.js';
import { EMPTY_VALUE, formatDate, formatNumber } from '../../core/format/values.js';
import { importClasses } from '../actions/import-classes.js';
import { ListScreen, useSearch } from '../components/ListScreen.js';
import { useEnvironment } from '../environment.js';
import { useLoad } from '../use-load.js';

export function ProjectsScreen(): ReactNode {
  const environment = useEnvironment();
  const { client, t, language, open } = environment;
  const query = useSearch();
  const { data: touched } = useLoad((signal) =>
    client.api.samples.list({ known_faults: true, page_size: 1 }, { signal }),
  );
  return (
    <ListScreen<Project>
      query={query}
      empty={t('tui:noProjects')}
      fetchPage={(page, signal) => client.api.projects.list({ ...page, search: query.text }, { signal })}
      columns={[
        { label: t('core:field.name'), text: (project) => project.name, maxWidth: 32 },
        {
          label: t('core:field.samples'),
          text: (project) => formatNumber(project.samples_count, language),
          isNumeric: true,
        },
        { label: t('core:field.created'), text: (project) => formatDate(project.date) },
        { label: t('core:field.panel'), text: (project) => project.panel?.name ?? EMPTY_VALUE, maxWidth: 24 },
        { label: t('core:field.genome'), text: (project) => project.genome_version },
        { label: t('core:field.owner'), text: (project) => project.owner.email },
      ]}
      footnote={() => (touched?.count ? t('faults:notice', { samples: touched.count }) : undefined)}
      bindings={(project) => [
        {
          keys: ['Enter'],
          label: 'tui:keys.open',
          isHinted: true,
          run: () => project && open({ screen: 'samples', project }),
        },
        {
          keys: ['I'],
          label: 'class-import:tui.key',
          run: () => environment.act(() => importClasses(environment)),
        },
        { keys: ['m'], label: 'work:keys.open', isHinted: true, run: () => open({ screen: 'work' }) },
        { keys: ['R'], label: 'downloads:key', run: () => open({ screen: 'references' }) },
        { keys: ['D'], label: 'disk:key', run: () => open({ screen: 'disk' }) },
        { keys: ['!'], label: 'tui:keys.alerts', isHinted: true, run: () => open({ screen: 'alerts' }) },
        { keys: ['A'], label: 'start:key', run: () => open({ screen: 'start' }) },
        { keys: ['s'], label: 'tui:keys.search', run: () => open({ screen: 'carriers' }) },
      ]}
    />
  );
}
