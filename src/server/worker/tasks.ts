import type { Stage } from '../../core/analysis/kinds.js';
import type { Storage } from '../storage/storage.js';

/** What a worker gives the task that it runs. */
export interface Workplace {
  home: string;
  storage: Storage;
  /** The task's results go under this, in storage. */
  prefix: string;
  signal: AbortSignal;
  /** A new, empty folder, which is removed when the worker ends. */
  folder(name: string): Promise<string>;
  log(line: string): void;
  onStage(stage: Stage): void;
}

/** The worker's side of each kind of job; the server's is in `jobs/kinds.ts`. */
export const TASKS = {
  analysis: () => import('./analysis.js'),
  reannotation: () => import('./reannotation.js'),
  validation: () => import('./validation.js'),
};

export type JobKindName = keyof typeof TASKS;
type TaskOf<Name extends JobKindName> = Awaited<ReturnType<(typeof TASKS)[Name]>>['run'];
export type PayloadOfKind<Name extends JobKindName> = Parameters<TaskOf<Name>>[0];
export type OutputOfKind<Name extends JobKindName> = Awaited<ReturnType<TaskOf<Name>>>;
