import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import { queryClient } from '../app/queries.js';
import type { Field, Option } from './fields.js';
import { rankOptions, type Search } from './option-matching.js';

interface Options {
  /** For what is typed, the best first. While the server is searching, they are those of the text before. */
  offered: Option[];
  /** Every option that is at hand, whatever is typed. */
  loaded: Option[];
  isLoading: boolean;
  /** The options for a text, however long they take to come. */
  search: Search;
}

const distinct = (options: Option[]) => [...new Map(options.map((each) => [each.value, each])).values()];

export function useOptions(
  { options = [], isSearched }: Pick<Field, 'options' | 'isSearched'>,
  typed: string,
): Options {
  const id = useId();
  const load = async (text: string) => (Array.isArray(options) ? options : options(text));
  const queryOf = (text: string) => {
    const asked = isSearched ? text.trim() : '';
    return { queryKey: ['options', id, asked], queryFn: () => load(asked), gcTime: 0 };
  };
  const { data = [], isFetching } = useQuery({
    ...queryOf(typed),
    enabled: !Array.isArray(options),
    placeholderData: keepPreviousData,
  });
  const loaded = distinct(Array.isArray(options) ? options : data);
  async function search(text: string): Promise<Option[]> {
    const all = Array.isArray(options) ? options : await queryClient.ensureQueryData(queryOf(text));
    return rankOptions(distinct(all), text, isSearched);
  }
  return { offered: rankOptions(loaded, typed, isSearched), loaded, isLoading: isFetching, search };
}
