import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import { formatBytes } from '../../core/format/values.js';
import { translate } from '../../core/i18n/translate.js';
import { list, localVerb } from '../verb.js';

export const define = localVerb<{ archive: string; references?: string[] }>(
  ['<archive>', list('--references <names>')],
  async (context, { archive, references = [] }) => {
    const { t, say, home, signal, language } = context;
    const path = resolve(archive);
    if (existsSync(path) && !context.options.yes) throw new InputError('commands/bundle:exists', { path });
    const { BUNDLE_FOLDER, writeBundle } = await import('../../pipeline/bundle/bundle.js');
    const bundle = await writeBundle(path, {
      home,
      references,
      signal,
      say: (message) => say(translate(language, message)),
    });
    const file = basename(path);
    // The second form is the one that `sha256sum --check` reads.
    context.print(
      context.options.json ? JSON.stringify(bundle, null, 2) : plainText(`${bundle.sha256}  ${file}`),
    );
    if (references.length === 0) say(t('commands/bundle:noReferences'));
    say(
      t('commands/bundle:done', { file, size: formatBytes(bundle.bytes, language), folder: BUNDLE_FOLDER }),
    );
  },
);
