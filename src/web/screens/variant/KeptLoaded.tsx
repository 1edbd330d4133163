import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Loaded } from '../../components/Section.js';

/** As `Loaded`, but a reload that fails is told above the last answer, which stays with all that is typed in it. */
export function KeptLoaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  return (
    <>
      <Loaded query={query}>{() => null}</Loaded>
      {query.data !== undefined && children(query.data)}
    </>
  );
}
