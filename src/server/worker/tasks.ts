import type { Stage } from '../../core/analysis/kinds.js';
import type { SERVER_TASKS } from '../platform/jobs/in-server.js';
import type { Storage } from '../platform/storage/storage.js';
import type { ExternalPolicy } from '../laboratory/storages/source.js';

/** What a worker gives the task that it runs. */
export interface Workplace {
  home: string;
  storage: Storage;
  externalPolicy: ExternalPolicy;
  /** The task's results go under this, in storage. */
  prefix: string;
  signal: AbortSignal;
  /** A new, empty folder, which is removed when the worker ends. */
  folder(name: string): Promise<string>;
  log(line: string): void;
  onStage(stage: Stage): void;
  onSteps(done: number): void;
}

/** The worker's side of each kind of job; the server's is in `jobs/kinds.ts`. */
export const WORKER_TASKS = {
  analysis: (): Promise<typeof import('./analysis.js')> => import('./analysis.js'),
  reannotation: (): Promise<typeof import('./reannotation.js')> => import('./reannotation.js'),
  sex: (): Promise<typeof import('./sex.js')> => import('./sex.js'),
  validation: (): Promise<typeof import('./validation.js')> => import('./validation.js'),
};

type Tasks = typeof WORKER_TASKS & typeof SERVER_TASKS;
export type JobKindName = keyof Tasks;
type TaskOf<Name extends JobKindName> = Awaited<ReturnType<Tasks[Name]>>['run'];
export type PayloadOfKind<Name extends JobKindName> = Parameters<TaskOf<Name>>[0];
export type OutputOfKind<Name extends JobKindName> = Awaited<ReturnType<TaskOf<Name>>>;
