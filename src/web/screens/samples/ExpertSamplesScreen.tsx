import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { allPages } from '../../../core/sdk/lookups.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { expertColumns } from './sample-columns.js';
import { importSamples } from './SampleImport.js';
import { SampleTable, useSamples } from './SampleTable.js';

export function ExpertSamplesScreen(): ReactNode {
  const { t } = useLanguage();
  const { data: projects = [] } = useQuery({
    queryKey: ['projects', 'all'],
    queryFn: () => allPages(api.projects.list),
  });
  return (
    <>
      <SectionHeader>
        <ActionButton variant="contained" run={() => importSamples()}>
          {t('web:import.samples')}
        </ActionButton>
      </SectionHeader>
      <SampleTable
        {...useSamples()}
        columns={expertColumns(new Map(projects.map(({ id, name }) => [id, name])))}
        empty={t('web:samples.noneVisible')}
      />
    </>
  );
}
