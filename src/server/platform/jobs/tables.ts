import type { Generated } from 'kysely';
import type { Stage } from '../../../core/analysis/kinds.js';
import type { TaskStatus } from '../../../core/contract/jobs.js';
import type { Failure } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Config } from '../config.js';
import type { Bit, Json } from '../database/values.js';
import type { JobKindName } from './kinds.js';

declare module '../database/tables.js' {
  interface Tables {
    jobs: {
      id: Generated<number>;
      /** Names its folders and storage keys, where an id could meet one from before a restore. */
      uuid: string;
      kind: JobKindName;
      sample_id: number | null;
      user_id: number;
      acting_user_id: number | null;
      idempotency_key: string | null;
      /** Equal for jobs that would give the same result. */
      digest: string | null;
      payload: Json<unknown>;
      /** The cores that it takes. */
      threads: number;
      /** 0 where the panel states none. */
      memory_mb: number;
      /** These two only Slurm heeds. */
      time_minutes: number | null;
      partition_name: string | null;
      /** What runs the latest attempt. Null for a job that runs in a server. */
      executor: Config['VARYA_EXECUTOR'] | null;
      /** Why the attempt before this one was cut short. */
      interruption: Json<Message> | null;
      /** The SHA-256 of each file that it stored, by key. */
      checksums: Json<Record<string, string>> | null;
      /** How far a job that counts its work is. */
      steps_done: Generated<number>;
      /** While a step is scattered: over how many jobs. `steps_done` counts those that are done. */
      parts: number | null;
      status: TaskStatus;
      stage: Stage | null;
      attempt: number;
      /** The server that runs this attempt. Once `lease_until` has passed, any server may take the job back. */
      lease_owner: string | null;
      lease_until: string | null;
      cancel_requested: Bit;
      failure: Json<Failure> | null;
      created: string;
      started: string | null;
      finished: string | null;
    };
  }
}
