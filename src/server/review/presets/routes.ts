import type { presets } from '../../../core/contract/presets.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { createPreset, removePreset, updatePreset } from './rules.js';
import { listPresets } from './views.js';

export const presetRoutes: Handlers<typeof presets> = {
  list: listPresets,

  create: createPreset,

  update: updatePreset,

  remove: removePreset,
};
