import type { Selectable } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Preset, presets } from '../../../core/contract/presets.js';
import { BUILT_IN_PRESETS } from '../../../core/filter/presets.js';
import { usableFilter } from '../../../core/filter/saved.js';
import { translate, translator } from '../../../core/i18n/translate.js';
import { mayEdit } from '../../laboratory/accounts/authorship.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { visiblePresets } from './queries.js';

export function presetView(
  context: Pick<Context, 'caller' | 'language'>,
  row: Selectable<Tables['presets']>,
): Preset {
  const { filter, warnings } = usableFilter(row.filter);
  return {
    id: row.id,
    slug: null,
    name: row.name,
    description: warnings.map((warning) => translate(context.language, warning)).join(' '),
    type_vc: row.type_vc,
    filter,
    ordering: fromJson(row.ordering),
    public: row.is_public === 1,
    can_edit: mayEdit(context, row),
  };
}

export async function listPresets(
  context: Pick<Context, 'caller' | 'db' | 'language'>,
  { type_vc }: ParsedInputOf<typeof presets.list>,
): Promise<ReplyOf<typeof presets.list>> {
  const t = translator(context.language);
  const builtIn = BUILT_IN_PRESETS.map((preset) => ({
    ...preset,
    id: null,
    public: true,
    can_edit: false,
    name: t(`review:preset.${preset.slug}.name`),
    description: t(`review:preset.${preset.slug}.description`),
  }));
  const saved = (await visiblePresets(context).orderBy('folded').execute()).map((row) =>
    presetView(context, row),
  );
  const results = [...builtIn, ...saved].filter((preset) => preset.type_vc === (type_vc ?? preset.type_vc));
  return { count: results.length, results };
}
