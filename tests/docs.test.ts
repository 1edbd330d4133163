import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { pathOf, programIn } from '../scripts/describe-commands.js';
import { ROOT } from './support/files.js';

const filesUnder = (folder: string, ending: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const textOf = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const matchesIn = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found]) => found);

const manual = filesUnder('docs', '.md');
const pages = ['README.md', ...manual];
const russian = manual.filter((page) => page.startsWith('docs/ru/'));
const english = manual.filter((page) => !russian.includes(page));
const forGeneticists = english.filter((page) => /^docs\/(start|load|review|sign)\//.test(page));
const inRussian = (page: string) => page.replace('docs/', 'docs/ru/');

const CODE_BLOCK = /^```.*?^```/gms;
const proseOf = (page: string) => textOf(page).replace(CODE_BLOCK, '');

const anchorsOf = (page: string) =>
  matchesIn(proseOf(page), /^#+ (.+)$/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([link, path, anchor]) => ({
    link,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

describe('links', () => {
  it('lead to a file and a heading', () => {
    const broken = pages.flatMap((page) =>
      linksOf(page)
        .filter(
          ({ target, anchor }) =>
            !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
        )
        .map(({ link }) => `${page}: ${link}`),
    );
    expect(broken).toEqual([]);
  });

  it.each([
    { index: 'docs/README.md', listed: english },
    { index: 'docs/ru/README.md', listed: russian },
  ])('lead from $index to every page', ({ index, listed }) => {
    const reached = [index, ...linksOf(index).map(({ target }) => target)];
    expect(listed.filter((page) => !reached.includes(page))).toEqual([]);
  });
});

const program = await programIn('en');

/** Each call of `varya` in a page's shell blocks and inline code, as its words. Quoted text is emptied. */
function callsOf(page: string): string[][] {
  const lines = matchesIn(textOf(page), /^```sh\n(.*?)^```/gms).flatMap((block) => block.split('\n'));
  const inline = matchesIn(proseOf(page), /`([^`]+)`/g);
  return [...lines, ...inline]
    .map((line) => line.replace(/"[^"]*"|'[^']*'/g, '""').replace(/ #.*/, ''))
    .flatMap((line) => matchesIn(line, /(?:^|\| )varya\s([^|>]+)/g))
    .map((call) => call.trim().split(/\s+/));
}

function faultsOf(words: string[]): string[] {
  let command: Command = program;
  for (const word of words) {
    // A word in capitals stands for any command.
    if (command.commands.length === 0 || !/^[a-z]/.test(word)) break;
    const subcommand = command.commands.find((each) => each.name() === word);
    if (!subcommand) return [`${pathOf(command)} has no command ${word}`];
    command = subcommand;
  }
  const options = [...command.options, ...program.options];
  return words.flatMap((word, at) => {
    if (!/^(--[a-z]|-[a-zA-Z]$)/.test(word) || word === '--help') return [];
    const option = options.find(({ long, short }) => word === long || word === short);
    if (!option) return `${pathOf(command)} has no flag ${word}`;
    const value = words[at + 1] ?? '';
    const isRefused = /^[a-z]/.test(value) && option.argChoices?.includes(value) === false;
    return isRefused ? `${pathOf(command)} ${word} does not take ${value}` : [];
  });
}

describe('commands', () => {
  it('exist, with the flags and choices that the pages show', () => {
    expect(callsOf('docs/start/first-report.md')).toContainEqual(['samples', 'close', 'S1', 'positive']);
    const faults = pages.flatMap((page) =>
      callsOf(page)
        .flatMap(faultsOf)
        .map((fault) => `${page}: ${fault}`),
    );
    expect(faults).toEqual([]);
  });

  it.each(['samples shut S1', 'samples close S1 --anyway', 'run --type tumour'])(
    'are found wrong in "varya %s"',
    (call) => expect(faultsOf(call.split(' '))).toHaveLength(1),
  );
});

function textsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(value as object).flatMap(textsIn);
}

/** A label's count, as in "Show all {{all}}", is left out of the manual. */
const labelsOf = (language: string) =>
  new Set(
    filesUnder(`locales/${language}`, '.json')
      .flatMap((file) => textsIn(JSON.parse(textOf(file))))
      .map((text) => text.replace(/ \(?\{\{\w+\}\}\)?$/, '')),
  );

describe('the pages for geneticists', () => {
  it('are the Russian pages, one for one', () => {
    expect(russian.toSorted()).toEqual(['docs/README.md', ...forGeneticists].map(inRussian).toSorted());
  });

  it.each(forGeneticists)('%s shows the same commands in Russian', (page) => {
    expect(callsOf(inRussian(page))).toEqual(callsOf(page));
  });

  it.each([
    { language: 'en', checked: forGeneticists },
    { language: 'ru', checked: forGeneticists.map(inRussian) },
  ])('put in bold only the labels of locales/$language', ({ language, checked }) => {
    const labels = labelsOf(language);
    const unknown = checked.flatMap((page) =>
      matchesIn(proseOf(page), /\*\*([^*]+)\*\*/g)
        .filter((label) => !labels.has(label.replace(/\s+/g, ' ')))
        .map((label) => `${page}: ${label}`),
    );
    expect(unknown).toEqual([]);
  });

  it('hold no TypeScript', () => {
    const withCode = [...forGeneticists, ...russian].filter((page) => /^```(ts|js)$/m.test(textOf(page)));
    expect(withCode).toEqual([]);
  });
});
