import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT } from './support/files.js';

const PLURAL_FORMS = { en: ['one', 'other'], ru: ['few', 'many', 'one', 'other'] };
const PLURAL_SUFFIX = /_(one|few|many|other)$/;

const filesIn = (folder: string, ending: RegExp) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).filter((name) => ending.test(name));

function flatten(tree: object, prefix: string): [string, string][] {
  return Object.entries(tree).flatMap(([name, value]) =>
    typeof value === 'string' ? [[prefix + name, value]] : flatten(value, `${prefix}${name}.`),
  );
}

/** Key without its plural suffix → the forms and placeholders that it has. */
function catalogue(language: string) {
  const entries = new Map<string, { forms: string[]; placeholders: Set<string> }>();
  for (const file of filesIn(`locales/${language}`, /\.json$/)) {
    const tree = JSON.parse(readFileSync(join(ROOT, 'locales', language, file), 'utf8'));
    for (const [fullKey, text] of flatten(tree, `${file.replace(/\.json$/, '')}:`)) {
      const key = fullKey.replace(PLURAL_SUFFIX, '');
      const entry = entries.get(key) ?? { forms: [], placeholders: new Set() };
      if (key !== fullKey) entry.forms.push(fullKey.slice(key.length + 1));
      for (const [, name] of text.matchAll(/{{(\w+)/g)) entry.placeholders.add(name);
      entries.set(key, entry);
    }
  }
  return entries;
}

describe('locales', () => {
  const catalogues = { en: catalogue('en'), ru: catalogue('ru') };

  it('have the same keys and placeholders', () => {
    const outline = (entries) =>
      Object.fromEntries(
        [...entries].map(([key, { forms, placeholders }]) => [
          key,
          [forms.length > 0, [...placeholders].sort()],
        ]),
      );
    expect(outline(catalogues.ru)).toEqual(outline(catalogues.en));
  });

  it.each(['en', 'ru'])('have every plural form of %s', (language) => {
    const incomplete = [...catalogues[language]].filter(
      ([, { forms }]) => forms.length > 0 && forms.sort().join() !== PLURAL_FORMS[language].join(),
    );
    expect(incomplete.map(([key]) => key)).toEqual([]);
  });

  it('hold every key that the source names', () => {
    const namespaces = new Set([...catalogues.en.keys()].map((key) => key.split(':')[0]));
    const named = filesIn('src', /\.tsx?$/).flatMap((file) =>
      [...readFileSync(join(ROOT, 'src', file), 'utf8').matchAll(/['"](([a-z/-]+):[\w.-]+)['"]/g)]
        .filter(([, , namespace]) => namespaces.has(namespace))
        .map(([, key]) => key),
    );
    expect(named.length).toBeGreaterThan(0);
    // One may be the beginning of several.
    const keys = [...catalogues.en.keys()];
    const isHeld = (key) =>
      catalogues.en.has(key) || keys.some((each) => each.startsWith(key.replace(/\.?$/, '.')));
    expect(named.filter((key) => !isHeld(key))).toEqual([]);
  });

  it("are loaded by the dashboard wherever its screens or the clients' shared wording name them", () => {
    const source = (file) => readFileSync(join(ROOT, file), 'utf8');
    const loaded = ['core', .../locales\/\*\/{(.+)}/.exec(source('src/web/app/language.ts'))[1].split(',')];
    const used = ['src/web', 'src/core/format'].flatMap((folder) =>
      filesIn(folder, /\.tsx?$/).flatMap((file) =>
        [...source(join(folder, file)).matchAll(/\bt\(\s*['`]([a-z-]+):/g)].map(([, namespace]) => namespace),
      ),
    );
    expect(used).toContain('mutations');
    expect(used.filter((namespace) => !loaded.includes(namespace))).toEqual([]);
  });
});
