import type { alerts } from '../../../core/contract/alerts.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listAlerts } from './list.js';
import { dismissAlert } from './rules.js';

export const alertRoutes: Handlers<typeof alerts> = {
  list: listAlerts,

  dismiss: dismissAlert,
};
