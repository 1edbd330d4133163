import type { Answer } from '../../../core/contract/signing.js';
import type { Json } from '../../platform/database/values.js';
import type { DraftItems } from './draft-items.js';

/** `basis` is a digest of what the point said, so that an answer lapses when that changes. Null answers it whatever it says. */
export type SavedAnswer = Answer & { point: string; basis: string | null; author: string; created: string };

declare module '../../platform/database/tables.js' {
  interface Tables {
    point_answers: SavedAnswer & { sample_id: number; point_hash: string };
    /** What a person knows of a draft: what they last read, with their own edits since. */
    draft_readings: {
      sample_id: number;
      user_id: number;
      items: Json<DraftItems>;
      /** Null for one who has edited the draft and never read it. */
      read_at: string | null;
    };
    /** Each draft whose digest was handed out, to tell a stale screen what has changed. Signing clears them. */
    shown_drafts: { sample_id: number; digest: string; items: Json<DraftItems> };
  }
}
