import { beforeAll, describe, expect, it } from 'vitest';
import { callsVcf } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { analyse, attach, upload } from '../support/server.js';
import { CALLS, signingClinic, signWithReasons } from '../support/signing.js';

let server, author, colleague, newProject, newCase;
beforeAll(async () => ({ server, author, colleague, newProject, newCase } = await signingClinic()));

const stateOf = async (id) => (await author.api.work.get({ id })).state;
const names = async ({ api }, query) =>
  (await api.work.list(query)).results.map(({ name }) => name).join(' ');
async function emptyCases(...all) {
  const { id: project_id } = await newProject();
  const ids = [];
  for (const name of all) ids.push((await author.api.samples.create({ project_id, name })).id);
  return { project_id, ids };
}

describe('the state of a case', () => {
  it('follows its files and its analysis', async () => {
    const {
      ids: [id],
    } = await emptyCases('new');
    expect(await stateOf(id)).toBe('no_files');
    const attachVcf = async (path) =>
      author.api.samples.update({ id, imported: { file_id: await upload(author, path, 'import') } });
    const broken = () => callsVcf({ '1:20:T': 'het', '1:22:T': '0/9:1,1:2:.' });
    await attachVcf(broken());
    expect(await stateOf(id)).toBe('uploaded');
    await analyse(author, { id });
    expect(await author.api.work.get({ id })).toMatchObject({ state: 'failed', task: { status: 'error' } });
    await attachVcf(callsVcf({ '1:20:T': 'het' }));
    await analyse(author, { id });
    expect(await stateOf(id)).toBe('analysed');
    const { db } = server.services;
    const setJobs = (status) =>
      db.updateTable('jobs').set({ status, lease_until: '9999' }).where('sample_id', '=', id).execute();
    await setJobs('running');
    expect(await stateOf(id)).toBe('analysing');
    await setJobs('error');
    expect(await stateOf(id)).toBe('analysed');
  });

  it('awaits a second signature only while the first stands, and is then in Mine of who is to give it', async () => {
    const BEDFile = await attach(server.owner, scratchFile('all.bed', 'chr1\t0\t100\nchr2\t0\t100\n'));
    const panel = await server.owner.api.panels.create({
      name: 'Two',
      slug: 'two',
      BEDFile,
      second_reviewer: true,
    });
    const { id, project_id } = await newCase(CALLS, { panel: panel.id });
    const third = await server.user();
    await author.api.projects.share({ id: project_id, emails: [colleague.email, third.email] });
    const whose = () =>
      Promise.all([author, colleague, third].map((person) => names(person, { mine: true, project_id })));
    await author.api.reports.edit({ id, conclusion: 'Nothing found.' });
    expect([await stateOf(id), await whose()]).toEqual(['in_review', ['', '', '']]);

    await signWithReasons(author, id, 'negative');
    expect(await author.api.work.get({ id })).toMatchObject({
      state: 'awaiting_second',
      first_signer: { name: 'Test Author' },
    });
    expect(await whose()).toEqual(['', 'case', 'case']);
    await author.api.work.plan({ id, assignee_id: third.id, due_date: '2020-01-01' });
    expect([await stateOf(id), await whose()]).toEqual(['awaiting_second', ['', '', 'case']]);

    await author.api.reports.edit({ id, conclusion: 'Other words.' });
    expect(await author.api.work.get({ id })).toMatchObject({
      state: 'in_review',
      first_signer: null,
      is_overdue: true,
    });
    await author.api.reports.edit({ id, conclusion: 'Nothing found.' });
    expect(await stateOf(id)).toBe('awaiting_second');

    await signWithReasons(third, id, 'negative');
    expect(await author.api.work.get({ id })).toMatchObject({ state: 'signed', is_overdue: false });
    expect([await whose(), await names(author, { project_id, state: ['signed'] })]).toEqual([
      ['', '', ''],
      'case',
    ]);
    await author.api.reports.reopen({ id, reason: 'A new class' });
    expect([await stateOf(id), await whose()]).toEqual(['amending', ['', '', 'case']]);
  });
});

describe('the work list', () => {
  it('puts the most pressing first, pages and filters', async () => {
    const { project_id, ids } = await emptyCases('old', 'young', 'late', 'soon', 'urgent');
    await author.api.samples.create({ project_id, name: 'blank', is_control: true });
    const father = await author.api.samples.create({ project_id, name: 'not sequenced' });
    await author.api.samples.update({ id: ids[0], father_id: father.id });
    await author.api.work.plan({ id: ids[2], due_date: '2020-01-01', assignee_id: colleague.id });
    await author.api.work.plan({ id: ids[3], due_date: '2999-01-01' });
    await author.api.work.plan({ id: ids[4], priority: 'urgent' });
    const listed = (query) => names(colleague, { project_id, ...query });
    expect(await listed({})).toBe('urgent late soon old young');
    expect(await listed({ page: 2, page_size: 2 })).toBe('soon old');
    expect(await listed({ ordering: '-due_date', page_size: 2 })).toBe('soon late');
    for (const query of [{ overdue: true }, { mine: true }, { assignee_id: colleague.id }, { search: 'LAT' }])
      expect(await listed(query)).toBe('late');
    expect(await listed({ unassigned: true, priority: ['routine'], ordering: 'name' })).toBe(
      'old soon young',
    );
    for (const ordering of ['state', 'assignee', 'project', 'created'])
      expect((await listed({ ordering })).split(' ')).toHaveLength(5);
  });

  it('is overdue after the due day has ended where the reader is', async () => {
    const {
      ids: [id],
    } = await emptyCases('today');
    const due_date = new Date(Date.now() - 12 * 3_600_000).toISOString().slice(0, 10);
    await author.api.work.plan({ id, due_date });
    const isOverdue = async (utc_offset) => (await author.api.work.get({ id, utc_offset })).is_overdue;
    expect([await isOverdue(-720), await isOverdue(840)]).toEqual([false, true]);
  });

  it('offers and takes as assignees exactly those who can open the case', async () => {
    const { id: organization_id } = await server.owner.api.organizations.create({ name: 'Ours' });
    const owner = await server.user('user', { organization_id });
    const project = await owner.api.projects.create({ name: 'Seen' });
    const { id } = await owner.api.samples.create({ project_id: project.id, name: 'S' });
    const everyone = [await server.user('user', { is_active: 0 })];
    const emails = [everyone[0].email];
    for (const role of ['user', 'expert', 'support', 'admin']) {
      everyone.push(
        await server.user(role),
        await server.user(role, { organization_id }),
        await server.user(role),
      );
      emails.push(everyone.at(-1).email);
    }
    await owner.api.projects.share({ id: project.id, emails });
    const offered = (await owner.api.work.assignees({ sample_ids: [id] })).results.map((person) => person.id);
    const works = (call) =>
      call.then(
        () => true,
        () => false,
      );
    for (const person of [owner, ...everyone]) {
      const canOpen = await works(person.api.samples.get({ id }));
      const isTaken = await works(owner.api.work.plan({ id, assignee_id: person.id }));
      expect([offered.includes(person.id), isTaken], person.email).toEqual([canOpen, canOpen]);
    }
  });

  it('counts a case as unassigned once its assignee has lost the project', async () => {
    const {
      project_id,
      ids: [id],
    } = await emptyCases('left');
    await author.api.work.plan({ id, assignee_id: colleague.id });
    await author.api.projects.share({ id: project_id, emails: [] });
    expect(await names(author, { project_id, unassigned: true })).toBe('left');
    expect(
      (await author.api.work.plan({ id, assignee_id: author.id, was: { assignee_id: null } })).assignee.id,
    ).toBe(author.id);
  });

  it("overwrites no colleague's change, in one case or in many", async () => {
    const { project_id, ids } = await emptyCases('a', 'b', 'c');
    const take = (person) =>
      person.api.work.plan({ id: ids[1], assignee_id: person.id, was: { assignee_id: null } });
    const both = await Promise.allSettled([take(author), take(colleague)]);
    expect(both.filter(({ reason }) => reason?.details.conflicts[0].field === 'assignee_id')).toHaveLength(1);
    const [winner, loser] = both[0].status === 'fulfilled' ? [author, colleague] : [colleague, author];

    await winner.api.work.plan({ id: ids[0], priority: 'high' });
    const seen = Object.fromEntries(ids.map((id) => [id, { assignee_id: null, priority: 'routine' }]));
    const { results } = await loser.api.work.planMany({ ids, assignee_id: loser.id, seen });
    expect(results.map(({ detail }) => detail)).toEqual([null, expect.stringContaining(winner.email), null]);
    expect(await names(loser, { project_id, mine: true })).toBe('a c');
    expect((await loser.api.work.get({ id: ids[0] })).priority).toBe('high');
    expect(
      (await server.owner.api.audit.list({ sample_id: ids[2], action: ['changed'] })).results[0].description,
    ).toContain('set the assignee');
  });
});
