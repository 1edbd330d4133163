import type { Generated } from 'kysely';
import type { PanelSettings } from '../../../core/contract/panels.js';
import type { Bit, Json } from '../../platform/database/values.js';

declare module '../../platform/database/tables.js' {
  interface Tables {
    panels: {
      id: Generated<number>;
      slug: string;
      name: string;
      folded: string;
      settings: Json<PanelSettings>;
      bed_id: number;
      primers_id: number | null;
      hotspots_id: number | null;
      regions: number;
      bases: number;
      /** In percent. */
      discount: Generated<number>;
      limited_access: Bit;
      created: string;
      deleted: string | null;
    };
    panel_users: { panel_id: number; user_id: number };
  }
}
