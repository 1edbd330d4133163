import { InputError } from '../../core/errors.js';
import { openSettings } from '../../core/node/settings.js';
import { LOCAL_PROFILE, serverAddress } from '../connect.js';
import { fields } from '../output/fields.js';
import { printDone, printTable } from '../output/table.js';
import { COLUMNS, localVerb } from '../verb.js';

export const verbs = {
  list: localVerb([COLUMNS], (context) => {
    const { profiles, sessions, server } = openSettings().store;
    const unnamed = Object.keys(sessions).filter((url) => !Object.values(profiles).includes(url));
    const entries = [
      [LOCAL_PROFILE, undefined],
      ...Object.entries(profiles),
      ...unnamed.map((url) => [undefined, url]),
    ];
    const rows = entries.map(([name, url]) => ({
      name: name ?? null,
      url: url ?? null,
      email: sessions[url ?? '']?.current?.email ?? null,
      is_current: url === server,
    }));
    printTable(context, rows, fields(context, ['name', 'url', 'email', 'is_current']));
  }),

  add: localVerb<{ name: string; url: string }>(['<name>', '<url>'], (context, { name, url: given }) => {
    if (name === LOCAL_PROFILE || !/^\p{L}[\p{L}\p{N}_-]*$/u.test(name))
      throw new InputError('commands/servers:add.badName', { name });
    const settings = openSettings();
    const url = serverAddress(given);
    settings.set('profiles', { ...settings.get('profiles'), [name]: url });
    printDone(context, { name, url }, context.t('commands/servers:add.done', { name }));
  }),

  use: localVerb<{ name: string }>(['<name>'], (context, { name }) => {
    const url = name === LOCAL_PROFILE ? null : serverAddress(name);
    if (url) openSettings().set('server', url);
    else openSettings().delete('server');
    printDone(context, { name, url }, context.t('commands/servers:use.done', { name }));
  }),

  delete: localVerb<{ name: string }>(['<name>'], (context, { name }) => {
    const settings = openSettings();
    const { [name]: url, ...others } = settings.get('profiles');
    if (typeof url !== 'string') throw new InputError('cli:find.none.server', { given: name });
    settings.set('profiles', others);
    if (settings.get('server') === url) settings.delete('server');
    printDone(context, { name, url }, context.t('cli:done.deleted', { name }));
  }),
};
