import type { ReactNode } from 'react';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { useListState } from '../../components/list-state.js';
import { PageHeader } from '../../components/PageHeader.js';
import { QueryField } from '../../components/QueryField.js';
import { useRouteProject } from '../../components/route-objects.js';
import { Loaded, Note, Warnings } from '../../components/Section.js';
import { HeatMap } from './HeatMap.js';

export function ClusterScreen(): ReactNode {
  const { t } = useLanguage();
  const { projectId, project } = useRouteProject();
  const list = useListState();
  const chosen = list.text('samples').split(',').filter(Boolean).map(Number);
  const input = {
    id: projectId,
    filter: list.text('filter'),
    sample_ids: chosen.length > 0 ? chosen : undefined,
  };
  const query = useCall(api.cohort.cluster, input, { enabled: project !== undefined, isShownInPlace: true });
  const parents = [
    { label: t('web:menu.projects'), to: '/projects' },
    ...(project ? [{ label: project.name, to: `/projects/${projectId}/samples` }] : []),
  ];
  return (
    <>
      <PageHeader title={t('web:cluster.title')} parents={parents}>
        <QueryField
          list={list}
          name="filter"
          label={t('variants:filter')}
          placeholder="impact >= MODERATE"
          sx={{ width: 440 }}
        />
      </PageHeader>
      <Loaded query={query}>
        {(table) => (
          <>
            <Warnings texts={table.warnings} />
            <Note>
              {table.variants.length > 0
                ? t('web:cluster.legend', { shown: table.variants.length, all: table.variants_count })
                : t('web:cluster.empty')}
            </Note>
            {table.variants.length > 0 && <HeatMap table={table} projectId={projectId} />}
          </>
        )}
      </Loaded>
    </>
  );
}
