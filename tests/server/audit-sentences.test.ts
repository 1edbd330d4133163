import { beforeAll, describe, expect, it } from 'vitest';
import { allEndpoints } from '../../src/core/contract/index.js';
import { hasText } from '../../src/core/i18n/translate.js';
import { toBlob } from '../../src/core/sdk/transport.js';
import { varya } from '../support/cli.js';
import { keyOf, registerClinic, sampleWith } from '../support/clinic.js';
import { testServer } from '../support/server.js';

let server, anna, project, sample, who;
beforeAll(async () => {
  server = await testServer();
  await registerClinic(server);
  anna = await server.user('user', { first_name: 'Anna', last_name: 'Orlova' });
  who = `Anna Orlova (${anna.email})`;
  project = await anna.api.projects.create({ name: 'Cardio' });
  sample = await sampleWith(anna, project, 'Petrova-17', { '1:20:T': 'het' });
});

const events = async (query = {}, language = 'en') =>
  (await server.client({ token: server.owner.token, language }).api.audit.list(query)).results;
const last = async (language = 'en') => (await events({ page_size: 1 }, language))[0];
const NAMED = '“Petrova-17” in project “Cardio”';

describe('the audit trail', () => {
  it('has a sentence for every call that changes or exports something', () => {
    const unworded = allEndpoints()
      .filter(({ endpoint }) => !endpoint.isUnaudited && endpoint.access !== 'signed')
      .filter(({ endpoint }) => endpoint.method !== 'GET' || endpoint.output === 'file')
      .map(({ group, name }) => `${group}.${name}`)
      .filter((operation) => !hasText('en', `audit:did.${operation}`));
    expect(unworded).toEqual([]);
  });

  it('says who did what to which sample, and for whom, in both languages', async () => {
    const support = await server.user('support');
    await support.loginAs(anna.id);
    expect((await last()).description).toBe(`${support.email} logged in as “${anna.email}”.`);
    const variant_id = keyOf('1:20:T');
    await support.api.variants.decide({ id: sample.id, variant_id, in_report: true });
    expect(await last()).toMatchObject({
      sample_name: 'Petrova-17',
      project_name: 'Cardio',
      description: `${support.email}, logged in as ${who}, included variant ${variant_id} in the report of sample ${NAMED}.`,
    });
    expect((await last('ru')).description).toBe(
      `${support.email} от имени ${who}: вариант ${variant_id} включён в отчёт по образцу «Petrova-17» из проекта «Cardio».`,
    );
    const { stdout } = await varya(['audit', 'list', '--user', support.email, '--sample', 'Petrova-17'], {
      home: server.home,
    });
    expect(stdout.split('\n').map((line) => line.split('\t')[2])).toEqual([
      'description',
      expect.stringContaining(`included variant ${variant_id}`),
    ]);
  });

  it('tells a look at the report from a download', async () => {
    const fetched = async (input) => {
      await toBlob((await anna.api.reports.download({ id: sample.id, ...input })).body);
      return last();
    };
    expect(await fetched({ preview: true })).toMatchObject({
      action: 'opened',
      description: `${who} looked at the report of sample ${NAMED}.`,
    });
    const download = { action: 'exported', description: `${who} downloaded the report of sample ${NAMED}.` };
    expect(await fetched({ preview: true, format: 'docx' })).toMatchObject(download);
    expect(await fetched({})).toMatchObject(download);
    await toBlob((await anna.api.browser.index({ id: sample.id })).body);
    expect((await last()).action).toBe('opened');
  });

  it('keeps the name of what was deleted, and takes a name as plain text', async () => {
    const name = '{{who}} $t(core:yes) $&';
    const { id } = await anna.api.presets.create({ name, type_vc: 'germ', filter: 'is omim' });
    await anna.api.presets.remove({ id });
    expect((await last()).description).toBe(`${who} deleted the filter preset “${name}”.`);
  });

  it('finds a sample by name until it is purged, and then has only its number', async () => {
    const found = await events({ search: 'petrova' });
    expect(found.at(-1).description).toBe(`${who} added sample ${NAMED}.`);
    await anna.api.trash.deleteSample({ id: sample.id });
    expect((await last()).description).toBe(`${who} moved sample ${NAMED} to the trash.`);
    await anna.api.trash.purge({ kind: 'samples', ids: [sample.id] });
    expect(await last()).toMatchObject({
      sample_name: null,
      description: `${who} purged sample #${sample.id} (purged) in project “Cardio”.`,
    });
    expect(JSON.stringify(await events({ page_size: 1000 }))).not.toMatch(/petrova/i);
    expect(await events({ search: 'petrova' })).toEqual([]);
  });
});
