// Options that come from the server, for any form or filter.
import { allPages } from '../../core/sdk/lookups.js';
import { api } from '../app/client.js';
import { t } from '../app/language.js';
import { named, type Option } from './fields.js';

export const projectOptions = async (): Promise<Option[]> => named(await allPages(api.projects.list));
export const panelOptions = async (): Promise<Option[]> => named(await allPages(api.panels.list));

/** What can be attached to a project. Another project's own is marked, since projects may share a name. */
export async function databaseOptions(projectId?: number): Promise<Option[]> {
  const databases = await allPages(api.mutationDatabases.list);
  return databases
    .filter(({ project_id }) => project_id !== projectId)
    .map(({ id, name, project_id }) => ({
      value: id,
      label: project_id === null ? name : `${name} · ${t('web:mutations.ofProject')} #${project_id}`,
    }));
}

export const geneListOptions = async (): Promise<Option[]> => named(await allPages(api.geneLists.list));

export const userOptions = async (): Promise<Option[]> =>
  (await allPages(api.users.list)).map(({ id, email }) => ({ value: id, label: email }));

export const referenceOptions = async (): Promise<Option[]> =>
  (await api.references.list()).results.map(({ name }) => ({ value: name, label: name }));

export const phenotypeOptions = async (search: string): Promise<Option[]> =>
  (await api.phenotypes.list({ search, ordering: 'name' })).results.map(({ name }) => ({
    value: name,
    label: name,
  }));

export const templateOptions = (type_vc: 'germ' | 'somat') => async (): Promise<Option[]> =>
  named(await allPages((page) => api.reportTemplates.list({ ...page, type_vc })));

export const asOptions = (values: readonly string[]): Option[] =>
  values.map((value) => ({ value, label: value }));
