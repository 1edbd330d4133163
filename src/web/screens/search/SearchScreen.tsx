import type { ReactNode } from 'react';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { projectOptions } from '../../components/choices.js';
import { ListFilter, oneOf } from '../../components/list-filters.js';
import { useList, useListState } from '../../components/list-state.js';
import { SectionHeader, Toolbar } from '../../components/PageHeader.js';
import { QueryField } from '../../components/QueryField.js';
import { Note } from '../../components/Section.js';
import { CarrierTable } from './CarrierTable.js';

export function SearchScreen(): ReactNode {
  const { t } = useLanguage();
  const query = useListState().text('query');
  const found = useList(
    api.search.variants,
    (list) => ({ query, project_ids: oneOf<number>(list, 'project') }),
    { enabled: query !== '' },
  );
  return (
    <>
      <SectionHeader />
      <Toolbar>
        <QueryField
          list={found.list}
          name="query"
          label={t('web:carriers.query')}
          autoFocus
          sx={{ flex: 1, maxWidth: 640 }}
        />
        <ListFilter
          list={found.list}
          name="project"
          label={t('core:field.project')}
          options={projectOptions}
          width={260}
        />
      </Toolbar>
      {query ? (
        <CarrierTable {...found} empty={t('web:carriers.none')} />
      ) : (
        <Note>{t('web:carriers.help')}</Note>
      )}
    </>
  );
}
