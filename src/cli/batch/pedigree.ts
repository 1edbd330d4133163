import type { Project } from '../../core/contract/projects.js';
import { InputError } from '../../core/errors.js';
import { matchNames } from '../../core/format/namesakes.js';
import { attach } from '../attach.js';
import type { Connected } from '../connect.js';
import type { PlannedItem } from './inputs.js';

/** X and Y are called by the sex, so it must be known before the analyses start. It also finds a bad file early. */
export async function addSexes(items: PlannedItem[], file: string): Promise<void> {
  const { readPed } = await import('../../genomics/formats/ped.js');
  const people = await readPed({ path: file, name: file });
  const named = matchNames(
    people.map(({ name }) => name),
    items,
  );
  if (named.size === 0)
    throw new InputError('cli:sheet.nobodyInPed', {
      file,
      names: items
        .slice(0, 10)
        .map(({ name }) => name)
        .join(', '),
    });
  for (const { name, sex, line } of people) {
    const item = named.get(name);
    if (!item || sex === 'unknown') continue;
    if ((item.fields?.gender ?? sex) !== sex)
      throw new InputError('cli:sheet.otherSex', { file, line, name });
    item.fields = { ...item.fields, gender: sex };
  }
}

/** Once the samples exist. */
export async function linkRelatives(connected: Connected, { id }: Project, path: string): Promise<string[]> {
  const file = await attach(connected, path, 'table');
  return (await connected.api.families.importPed({ id, file }, { retry: true })).warnings;
}
