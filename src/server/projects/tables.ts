import type { Generated } from 'kysely';
import type { ReferenceChoice } from '../../core/contract/references.js';
import type { Json } from '../database/values.js';

export interface ProjectTables {
  projects: {
    id: Generated<number>;
    owner_id: number;
    name: string;
    folded: string;
    panel_id: number | null;
    reference: Json<ReferenceChoice>;
    /** Every analysis in the project is on it, so its variants can be compared. */
    assembly: string;
    created: string;
    deleted: string | null;
  };
  project_shares: { project_id: number; user_id: number };
}
