import type { interpretation } from '../../../core/contract/interpretation.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { rerunInterpretation } from './rerun.js';
import { interpretationView } from './views.js';

export const interpretationRoutes: Handlers<typeof interpretation> = {
  get: (context, { id }) => interpretationView(context, id),

  run: rerunInterpretation,
};
