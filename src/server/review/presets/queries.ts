import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Tables } from '../../platform/database/tables.js';
import type { Context } from '../../platform/requests/handler.js';

export function visiblePresets({
  db,
  caller,
}: Pick<Context, 'caller' | 'db'>): SelectQueryBuilder<Tables, 'presets', Selectable<Tables['presets']>> {
  return db
    .selectFrom('presets')
    .selectAll()
    .where((eb) => eb.or([eb('owner_id', '=', caller.id), eb('is_public', '=', 1)]));
}
