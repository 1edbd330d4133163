// What a call's `id` stands for, where that is no sample or project.
import { sql } from 'kysely';
import type { Database } from '../database/open.js';
import type { Tables } from '../database/tables.js';

export interface NamedRows {
  table: keyof Tables;
  column: string;
}

const named = (table: keyof Tables): NamedRows => ({ table, column: 'name' });

const ACCOUNTS: NamedRows = { table: 'users', column: 'email' };
const FILES = named('files');
const PHENOTYPES = named('phenotypes');
export const MUTATIONS: NamedRows = { table: 'mutations', column: 'cpra' };
export const PACKAGES: NamedRows = { table: 'products', column: 'title' };

/** By the call's group in the contract. */
const OBJECTS: Record<string, NamedRows | undefined> = {
  accounts: ACCOUNTS,
  apiTokens: named('tokens'),
  billing: ACCOUNTS,
  files: FILES,
  geneLists: named('gene_lists'),
  mutationDatabases: named('mutation_databases'),
  mutations: named('mutation_databases'),
  organizations: named('organizations'),
  panels: named('panels'),
  phenotypes: PHENOTYPES,
  presets: named('presets'),
  reportTemplates: named('report_templates'),
  ruleSets: named('rule_sets'),
  singleSignOn: ACCOUNTS,
  storages: named('external_storages'),
  tariffs: named('tariffs'),
  users: ACCOUNTS,
  webhooks: named('webhooks'),
};

export const objectsOf = (operation: string): NamedRows | undefined => OBJECTS[operation.split('.')[0] ?? ''];

export const asId = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

/** An event of a bulk call holds only its own item. */
export function objectIdOf({ id, storageId, ids }: Record<string, unknown>): number | undefined {
  return asId(id ?? storageId ?? (Array.isArray(ids) ? ids[0] : undefined));
}

export async function loadNames(
  db: Database,
  { table, column }: NamedRows,
  ids: number[],
): Promise<Map<number, string>> {
  if (ids.length === 0) return new Map();
  const { rows } = await sql<{ id: number; name: string }>`
    select id, ${sql.ref(column)} as name from ${sql.table(table)} where id in (${sql.join([...new Set(ids)])})`.execute(
    db,
  );
  return new Map(rows.map(({ id, name }) => [id, name]));
}

/** The name of what a call is about to delete, for its event: afterwards there is nowhere to read it. */
export async function nameBeforeDeletion(
  db: Database,
  operation: string,
  input: Record<string, unknown>,
): Promise<Record<string, string>> {
  const isMutation = operation === 'mutations.remove';
  const rows = isMutation ? MUTATIONS : objectsOf(operation);
  const id = isMutation ? asId(input.mutation_id) : objectIdOf(input);
  // These two can name a patient, and a purge might not find the copy.
  if (!rows || rows === FILES || rows === PHENOTYPES || id === undefined) return {};
  const name = (await loadNames(db, rows, [id])).get(id);
  return name === undefined ? {} : { [isMutation ? 'variant' : 'name']: name };
}
