// What the route names. One that is not found gets its message, and leads to the parent list.
import { useEffect } from 'react';
import { useNavigate, useParams } from 'react-router-dom';
import { hasEnded } from '../../core/contract/jobs.js';
import { TIMING } from '../../core/contract/limits.js';
import type { Project } from '../../core/contract/projects.js';
import type { Sample } from '../../core/contract/samples.js';
import { NotFoundError } from '../../core/sdk/errors.js';
import { useCall } from '../app/calls.js';
import { api } from '../app/client.js';

export function useLeaveIfMissing(error: unknown, parent: string): void {
  const navigate = useNavigate();
  useEffect(() => {
    if (error instanceof NotFoundError) void navigate(parent, { replace: true });
  }, [error, navigate, parent]);
}

export function useRouteProject(): { projectId: number; project: Project | undefined } {
  const projectId = Number(useParams().projectId);
  const { data, error } = useCall(api.projects.get, { id: projectId });
  useLeaveIfMissing(error, '/projects');
  return { projectId, project: data };
}

/** Undefined until both are loaded. */
export function useRouteSample(): { project: Project; sample: Sample } | undefined {
  const { projectId, project } = useRouteProject();
  const id = Number(useParams().sampleId);
  const { data: sample, error } = useCall(
    api.samples.get,
    { id },
    {
      enabled: project !== undefined,
      refetchInterval: ({ state }) =>
        Boolean(state.data?.task && !hasEnded(state.data.task)) && TIMING.taskPollMs,
    },
  );
  useLeaveIfMissing(error, `/projects/${projectId}/samples`);
  return project && sample && { project, sample };
}

export const samplePath = ({ id, project_id }: Pick<Sample, 'id' | 'project_id'>): string =>
  `/projects/${project_id}/samples/${id}`;

export const variantPath = (sample: Pick<Sample, 'id' | 'project_id'>, key: string): string =>
  `${samplePath(sample)}/variants/${encodeURIComponent(key)}`;
