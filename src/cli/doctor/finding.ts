import type { Message } from '../../core/i18n/translate.js';

/** What one check found. `warn` does not stop the work; `fail` does. */
export interface Finding {
  area: 'programs' | 'references' | 'disk' | 'server' | 'storage';
  status: 'ok' | 'warn' | 'fail';
  detail: Message;
  /** How to mend it. */
  remedy?: Message;
}

export const say = (name: string, params: Message['params'] = {}): Message => ({
  key: `commands/doctor:${name}`,
  params,
});
