import type { ReactNode } from 'react';
import { PERIODS, type Period } from '../../core/periods.js';
import { useLanguage } from '../app/language.js';
import ChoiceField from './ChoiceField.js';
import { optionsOf, type Field } from './fields.js';
import type { ListState } from './list-state.js';
import { QueryField } from './QueryField.js';

type OfList = { list: ListState };

export function SearchField({ list }: OfList): ReactNode {
  const { t } = useLanguage();
  return <QueryField list={list} name="search" label={t('web:search')} sx={{ width: 190 }} />;
}

/** One choice, kept as the URL's parameter `name`. */
export function ListFilter({
  list,
  name,
  width = 180,
  ...field
}: OfList & Pick<Field, 'name' | 'label' | 'options' | 'isSearched'> & { width?: number }): ReactNode {
  const text = list.text(name);
  const isId = /^\d+$/.test(text) && !field.isSearched;
  return (
    <ChoiceField
      {...field}
      value={isId ? Number(text) : text}
      onChange={(value) => list.set({ [name]: String(value) })}
      sx={{ width }}
    />
  );
}

export function PeriodFilter({ list }: OfList): ReactNode {
  const { t } = useLanguage();
  return (
    <ListFilter
      list={list}
      name="period"
      label={t('web:period.title')}
      options={optionsOf(PERIODS, 'web:period')}
      width={170}
    />
  );
}

export function periodOf(list: ListState): { period?: Period; utc_offset: number } {
  return {
    period: PERIODS.find((period) => period === list.text('period')),
    utc_offset: -new Date().getTimezoneOffset(),
  };
}

/** A parameter as the list of one that the API takes; undefined if it is not set. */
export function oneOf<Value extends string | number = string>(
  list: ListState,
  name: string,
): Value[] | undefined {
  return list.text(name) ? [list.text(name) as Value] : undefined;
}
