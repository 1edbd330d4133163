import type { Generated } from 'kysely';
import type { MutationType, Profile } from '../../../core/analysis/kinds.js';
import type { SampleType, ValidationStatus } from '../../../core/contract/validations.js';
import type { Bit, Json } from '../../platform/database/values.js';
import type { ValidationOutput } from './task.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    validations: {
      id: Generated<number>;
      user_id: number;
      job_id: number;
      sample_id: number;
      /** As it was: the record outlives the sample's renaming or deletion. */
      sample_name: string;
      folded: string;
      testing_type: MutationType;
      profile: Profile;
      sample_type: SampleType;
      truth_name: string;
      confident_name: string | null;
      comment: string;
      status: ValidationStatus;
      public: Bit;
      /** Set once, when the job succeeds. */
      outcome: Json<ValidationOutput> | null;
      created: string;
    };
  }
}
