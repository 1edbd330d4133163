// The project and sample that the route names. One that is not found gets its message, and leads to the parent list.
import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useNavigate, useParams } from 'react-router-dom';
import type { Project } from '../../core/contract/projects.js';
import type { Sample } from '../../core/contract/samples.js';
import { NotFoundError } from '../../core/sdk/errors.js';
import { api } from '../app/client.js';

function useOrLeave<Item>(
  kind: string,
  id: number,
  get: (input: { id: number }, options: { signal: AbortSignal }) => Promise<Item>,
  parent: string,
) {
  const navigate = useNavigate();
  const { data, error } = useQuery({
    queryKey: [kind, id],
    queryFn: ({ signal }) => get({ id }, { signal }),
  });
  useEffect(() => {
    if (error instanceof NotFoundError) void navigate(parent, { replace: true });
  }, [error, navigate, parent]);
  return data;
}

export function useRouteProject(): { projectId: number; project: Project | undefined } {
  const projectId = Number(useParams().projectId);
  return { projectId, project: useOrLeave('project', projectId, api.projects.get, '/projects') };
}

export function useRouteSample(): { sampleId: number; sample: Sample | undefined } {
  const { projectId, sampleId } = useParams();
  const id = Number(sampleId);
  return {
    sampleId: id,
    sample: useOrLeave('sample', id, api.samples.get, `/projects/${projectId}/samples`),
  };
}
