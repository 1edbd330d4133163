import { LinearProgress } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Navigate } from 'react-router-dom';
import { api } from '../../app/client.js';

/** Leads to Projects: to its tab Mine for someone whom any case awaits, and else to the list of projects. */
export function FirstScreen(): ReactNode {
  const { data, isPending } = useQuery({
    queryKey: ['firstScreen'],
    queryFn: ({ signal }) => api.work.list({ mine: true, page_size: 1 }, { signal }),
    gcTime: 0,
  });
  if (isPending) return <LinearProgress aria-hidden />;
  return <Navigate to={data?.count ? '/projects/mine' : '/projects'} replace />;
}
