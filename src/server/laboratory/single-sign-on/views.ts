import type { setups } from '../../../core/contract/system.js';
import type { Config } from '../../platform/config.js';
import type { ReplyOf } from '../../platform/requests/handler.js';

export function signOnView(config: Config): ReplyOf<typeof setups.beforeLogin>['sign_on'] {
  const { VARYA_OIDC_ISSUER: issuer, VARYA_OIDC_NAME: name, VARYA_OIDC_REQUIRED: is_required } = config;
  return issuer ? { name: name ?? new URL(issuer).host, is_required } : undefined;
}
