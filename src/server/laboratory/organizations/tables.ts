import type { Generated } from 'kysely';

declare module '../../platform/database/tables.js' {
  interface Tables {
    organizations: { id: Generated<number>; name: string; folded: string; created: string };
  }
}
