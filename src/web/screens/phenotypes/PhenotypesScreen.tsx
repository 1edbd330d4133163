import type { ReactNode } from 'react';
import { phenotypes, type Phenotype } from '../../../core/contract/phenotypes.js';
import { api } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { DataTable } from '../../components/DataTable.js';
import type { Field, Option } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { SearchField } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';

const termOption = ({ id, name }: Phenotype['terms'][number]): Option => ({
  value: id,
  label: name ? `${name} (${id})` : id,
  aliases: name ? [name] : [],
});

async function edit(phenotype?: Phenotype) {
  const { is_loaded } = await api.phenotypes.terms({});
  const options = async (search: string) =>
    (search ? (await api.phenotypes.terms({ search })).results : (phenotype?.terms ?? [])).map(termOption);
  const fields: Field[] = [
    { name: 'name', label: t('core:field.name') },
    {
      name: 'terms',
      label: t('web:phenotypes.terms'),
      ...(is_loaded
        ? { type: 'some', isSearched: true, options, help: t('web:phenotypes.termsHelp') }
        : { type: 'words', help: t('web:phenotypes.noOntology') }),
    },
  ];
  if (!phenotype)
    return openForm({
      title: t('web:phenotypes.add'),
      fields,
      schema: phenotypes.create.input,
      submit: (input) => api.phenotypes.create(input),
    });
  return openForm({
    title: phenotype.name,
    fields,
    initial: { ...phenotype, terms: phenotype.terms.map(({ id }) => id) },
    given: { id: phenotype.id },
    schema: phenotypes.update.input,
    submit: (input) => api.phenotypes.update(input),
  });
}

export function PhenotypesScreen(): ReactNode {
  useLanguage();
  const { list, query } = useList(api.phenotypes.list);
  return (
    <>
      <SectionHeader>
        <SearchField list={list} />
        <ActionButton variant="contained" run={() => edit()}>
          {t('web:phenotypes.add')}
        </ActionButton>
      </SectionHeader>
      <DataTable
        label={t('web:menu.phenotypes')}
        query={query}
        list={list}
        wraps={true}
        empty={t('web:phenotypes.empty')}
        columns={[
          { field: 'name', label: t('core:field.name'), sorts: true },
          {
            field: 'terms',
            label: t('web:phenotypes.terms'),
            show: ({ terms }) => terms.map((term) => termOption(term).label).join(', '),
          },
          { field: 'samples_count', label: t('core:field.samples'), width: 120, sorts: true, isNumber: true },
        ]}
        actions={(row) => [
          { label: t('web:edit'), run: () => edit(row) },
          deletion(
            row.name,
            () => api.phenotypes.remove({ id: row.id, detach: row.samples_count > 0 }),
            row.samples_count > 0 ? t('web:phenotypes.detach', { samples: row.samples_count }) : undefined,
          ),
        ]}
      />
    </>
  );
}
