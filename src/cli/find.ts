// Objects are named by name or by id. A name wins, since samples are often named by numbers.
import type { MutationType } from '../core/analysis/kinds.js';
import type { User } from '../core/contract/accounts.js';
import type { Page } from '../core/contract/common.js';
import type { GeneList } from '../core/contract/gene-lists.js';
import type { MutationDatabase } from '../core/contract/mutations.js';
import type { Panel } from '../core/contract/panels.js';
import type { Preset } from '../core/contract/presets.js';
import type { Project } from '../core/contract/projects.js';
import type { Sample } from '../core/contract/samples.js';
import { InputError } from '../core/errors.js';
import type { MessageKey } from '../core/i18n/translate.js';
import { NotFoundError } from '../core/sdk/errors.js';
import { allPages } from '../core/sdk/lookups.js';
import type { Connected } from './connect.js';

/** `#12` can only be an id. */
function idIn(given: string): number | undefined {
  return /^#?[1-9]\d{0,8}$/.test(given) ? Number(given.replace('#', '')) : undefined;
}

async function byId<Item>(
  given: string,
  get: (input: { id: number }) => Promise<Item>,
): Promise<Item | undefined> {
  const id = idIn(given);
  if (id === undefined) return undefined;
  return get({ id }).catch((error: unknown) => {
    if (error instanceof NotFoundError) return undefined;
    throw error;
  });
}

function single<Item>(matches: Item[], given: string, describe: (item: Item) => string): Item | undefined {
  if (matches.length < 2) return matches[0];
  throw new InputError('cli:find.ambiguous', {
    given,
    choices: matches.slice(0, 10).map(describe).join(', '),
  });
}

function required<Item>(item: Item | undefined, key: MessageKey, given: string): Item {
  if (item === undefined) throw new InputError(key, { given });
  return item;
}

/** Among projects of one name, the caller's own comes first. */
export async function findProject({ api, signal }: Connected, given: string): Promise<Project | undefined> {
  const { results } = await api.projects.list({ name: given }, { signal });
  const me = results.length > 1 ? await api.accounts.me() : undefined;
  const own = results.find(({ owner }) => owner.id === me?.id);
  return (
    own ??
    single(results, given, ({ id, owner }) => `#${id} (${owner.email})`) ??
    byId(given, api.projects.get)
  );
}

export async function requireProject(connected: Connected, given: string): Promise<Project> {
  return required(await findProject(connected, given), 'cli:find.noProject', given);
}

/** For a flag that may not have been given. */
export async function requireProjectIds(
  connected: Connected,
  names: string[] | undefined,
): Promise<number[] | undefined> {
  return names && Promise.all(names.map(async (name) => (await requireProject(connected, name)).id));
}

export async function requirePanel({ api, signal }: Connected, given: string): Promise<Panel> {
  const similar = await allPages((page) => api.panels.list({ ...page, search: given }, { signal }));
  const named = similar.filter(({ name }) => name === given);
  const panel = similar.find(({ slug }) => slug === given) ?? single(named, given, ({ slug }) => slug);
  return required(panel ?? (await byId(given, api.panels.get)), 'cli:find.noPanel', given);
}

export async function requireSample(connected: Connected, given: string, project?: Project): Promise<Sample> {
  const { api, signal } = connected;
  const { results } = await api.samples.list({ name: given, project_id: project?.id }, { signal });
  const [newest] = results;
  // The same reads, run into several projects, are one person: there is nobody to confuse them with.
  const readsOf = (sample: Sample) => sample.file_ids.join();
  if (
    newest?.result &&
    results.length > 1 &&
    readsOf(newest) &&
    results.every((sample) => readsOf(sample) === readsOf(newest))
  ) {
    connected.say(connected.t('cli:find.newest', { given, id: newest.id }));
    return newest;
  }
  const describe = ({ id, project_id }: Sample) => `#${id} (--project ${project_id})`;
  const sample = single(results, given, describe) ?? (await byId(given, api.samples.get));
  return required(
    project && sample?.project_id !== project.id ? undefined : sample,
    'cli:find.noSample',
    given,
  );
}

/** The samples that are named, or with none named all of the project's. */
export async function requireSamples(
  connected: Connected,
  names: string[],
  projectName?: string,
): Promise<Sample[]> {
  const project = projectName === undefined ? undefined : await requireProject(connected, projectName);
  if (names.length === 0) {
    if (!project) throw new InputError('cli:find.nothingNamed');
    return allPages((page) =>
      connected.api.samples.list({ ...page, project_id: project.id, ordering: 'id' }),
    );
  }
  const samples = new Map<number, Sample>();
  for (const name of names) {
    const sample = await requireSample(connected, name, project);
    samples.set(sample.id, sample);
  }
  return [...samples.values()];
}

/** For `SAMPLE [--project NAME]`. */
export async function sampleOf(
  connected: Connected,
  given: { sample: string; project?: string },
): Promise<Sample> {
  const project = given.project === undefined ? undefined : await requireProject(connected, given.project);
  return requireSample(connected, given.sample, project);
}

/** For the objects whose lists are short. `kind` picks the text `cli:find.none.<kind>`. */
export async function requireListed<Item extends { id: number | null }>(
  kind: string,
  given: string,
  list: (page: { page: number; page_size: number }) => Promise<Page<Item>>,
  namesOf: (item: NoInfer<Item>) => (string | null)[],
): Promise<Item> {
  const items = await allPages(list);
  const named = (fold: (name: string) => string) =>
    single(
      items.filter((item) => namesOf(item).some((name) => name !== null && fold(name) === fold(given))),
      given,
      ({ id }) => `#${id}`,
    );
  const item =
    named((name) => name) ??
    named((name) => name.toLowerCase()) ??
    items.find(({ id }) => id === idIn(given));
  return required(item, `cli:find.none.${kind}`, given);
}

export const byName = ({ name }: { name: string }): string[] => [name];

export const requireDatabase = ({ api }: Connected, given: string): Promise<MutationDatabase> =>
  requireListed('database', given, api.mutationDatabases.list, byName);

export const requireUser = ({ api }: Connected, given: string): Promise<User> =>
  requireListed('user', given, api.users.list, ({ email }) => [email]);

export const requireGeneList = ({ api }: Connected, given: string): Promise<GeneList> =>
  requireListed('geneList', given, api.geneLists.list, byName);

/** A built-in one also goes by its slug, which is the same in both languages. */
export const requirePreset = ({ api }: Connected, given: string, type_vc?: MutationType): Promise<Preset> =>
  requireListed(
    'preset',
    given,
    () => api.presets.list({ type_vc }),
    ({ name, slug }) => [name, slug],
  );
