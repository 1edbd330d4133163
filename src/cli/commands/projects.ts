import { wasOf } from '../../core/contract/edits.js';
import type { Project } from '../../core/contract/projects.js';
import { chooseReference } from '../batch/destination.js';
import { requireConsent } from '../confirm.js';
import type { Connected } from '../connect.js';
import { requireDatabase, requirePanel, requireProject } from '../find.js';
import { fields, type Field } from '../output/fields.js';
import { printDone, printPages, printRecord } from '../output/table.js';
import { COLUMNS, list, LISTING, oneOf, verb, type Listing } from '../verb.js';

const BRIEF: Field<Project>[] = ['id', 'name', 'samples_count', 'panel', 'genome_version', 'owner', 'date'];
const SETTINGS = ['--panel <name>', list('--databases <names>'), oneOf('--ai <state>', ['on', 'off'])];

interface Settings {
  panel?: string;
  databases?: string[];
  ai?: 'on' | 'off';
}

const show = (connected: Connected, project: Project) =>
  printRecord(connected, project, fields(connected, [...BRIEF, 'categories', 'ai', 'shared_with']));

async function settingsOf(connected: Connected, { panel, databases, ai }: Settings) {
  const found = databases && (await Promise.all(databases.map((name) => requireDatabase(connected, name))));
  return {
    panel: panel === undefined ? undefined : (await requirePanel(connected, panel)).id,
    categories: found?.map(({ id }) => id),
    ai: ai && ai === 'on',
  };
}

export const verbs = {
  list: verb<Listing>(LISTING, (connected, { search }) =>
    printPages(
      connected,
      (page) => connected.api.projects.list({ ...page, search, ordering: 'id' }),
      fields(connected, BRIEF),
    ),
  ),

  show: verb<{ project: string }>(['<project>', COLUMNS], async (connected, { project }) =>
    show(connected, await requireProject(connected, project)),
  ),

  create: verb<Settings & { name: string; reference?: string }>(
    ['<name>', ...SETTINGS, '--reference <name>'],
    async (connected, { name, reference, ...settings }) => {
      const input = {
        name,
        reference: await chooseReference(connected, { reference }),
        ...(await settingsOf(connected, settings)),
      };
      show(connected, await connected.api.projects.create(input));
    },
  ),

  edit: verb<Settings & { project: string; name?: string }>(
    ['<project>', '--name <name>', ...SETTINGS],
    async (connected, { project, name, ...settings }) => {
      const found = await requireProject(connected, project);
      const edits = { name, ...(await settingsOf(connected, settings)) };
      const seen = { ...found, panel: found.panel?.id, categories: found.categories.map(({ id }) => id) };
      show(
        connected,
        await connected.api.projects.update({ ...edits, id: found.id, was: wasOf(seen, edits) }),
      );
    },
  ),

  share: verb<{ project: string; emails: string[]; remove?: boolean }>(
    ['<project>', '<emails...>', '--remove'],
    async (connected, { project, emails, remove }) => {
      const { id } = await requireProject(connected, project);
      // Only the difference between the two lists is applied, so the other shares stay as they are.
      const change = remove ? { emails: [], was: { emails } } : { emails, was: { emails: [] } };
      show(connected, await connected.api.projects.share({ ...change, id }));
    },
  ),

  delete: verb<{ project: string }>(['<project>'], async (connected, { project }) => {
    const { id, name, samples_count } = await requireProject(connected, project);
    await requireConsent(
      connected,
      connected.t('commands/projects:delete.question', { name, samples: samples_count }),
    );
    await connected.api.trash.deleteProject({ id });
    printDone(connected, { id }, connected.t('cli:done.trashed', { name }));
  }),
};
