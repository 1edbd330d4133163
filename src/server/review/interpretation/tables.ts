import type { Interpretation, InterpretationSettings } from '../../../core/contract/interpretation.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Json } from '../../platform/database/values.js';

export interface Outcome extends Pick<Interpretation, 'included' | 'flagged'> {
  status: 'manual' | 'done';
  reasons: Message[];
  settings: InterpretationSettings;
}

declare module '../../platform/database/tables.js' {
  interface Tables {
    /** A sample's latest. It says nothing of any other result than the one that it names. */
    interpretations: {
      sample_id: number;
      annotation_run_id: number;
      outcome: Json<Outcome>;
      created: string;
    };
  }
}
