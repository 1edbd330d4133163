// A database's genome as people name it. Its assembly, such as `custom-1fd68ed48788`, is for programs.
import { basename } from 'node:path';
import { InputError } from '../../../core/errors.js';
import { buildNamedIn } from '../../../genomics/formats/build.js';
import { listReferences } from '../../../pipeline/references/registry.js';
import { fold, fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import type { DatabaseRow } from './access.js';

export function genomeName({ assembly, reference }: DatabaseRow): string {
  return assembly.startsWith('custom-') ? basename(fromJson(reference).reference ?? assembly) : assembly;
}

export function requireBuild(database: DatabaseRow, given: string): void {
  if (given === database.assembly) return;
  const { name, assembly } = database;
  // A genome that has been registered anew under its old name differs by its assembly alone.
  const expected = given.startsWith('custom-')
    ? `${genomeName(database)} (${assembly})`
    : genomeName(database);
  throw new InputError('mutations:database.otherBuild', { name, expected, given });
}

/** Gives a function that refuses what a person calls a genome, unless that is the database's. */
export async function genomeCheck(
  { config }: Pick<Services, 'config'>,
  database: DatabaseRow,
): Promise<(text: string) => void> {
  const registered = (await listReferences(config.home)).filter(
    ({ assembly }) => assembly === database.assembly,
  );
  const names = new Set([genomeName(database), ...registered.map(({ name }) => name)].map(fold));
  return (text) => {
    if (!names.has(fold(text))) requireBuild(database, buildNamedIn(text) ?? text);
  };
}
