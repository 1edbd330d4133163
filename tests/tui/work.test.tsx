import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { expect, it, onTestFinished } from 'vitest';
import { App } from '../../src/tui/App.js';
import { UploadQueue } from '../../src/tui/upload-queue.js';
import { registerClinic } from '../support/clinic.js';
import { testServer } from '../support/server.js';

it('opens on Mine, plans several cases at once, and leads back to the projects', async () => {
  const server = await testServer();
  await registerClinic(server);
  const client = await server.user('user', { first_name: 'Anna' });
  const { id: project_id } = await client.api.projects.create({ name: 'Cardio' });
  const ids = [];
  for (const name of ['first', 'second', 'third'])
    ids.push((await client.api.samples.create({ project_id, name })).id);
  await client.api.work.plan({ id: ids[0], assignee_id: client.id, due_date: '2020-01-31' });
  const app = render(
    <App host={{ client, preferences: {}, remember() {}, hasWork: true }} uploads={new UploadQueue(null)} />,
  );
  onTestFinished(() => app.unmount());
  async function step(keys, shown) {
    app.stdin.write(keys);
    await expect
      .poll(() => stripVTControlCharacters(app.lastFrame()), { timeout: 20_000, interval: 20 })
      .toMatch(shown);
  }

  await step('', /Mine[^]*› first +Awaiting files +Routine +31\.01\.2020, overdue +Anna/);
  await step('\t', /All[^]*third/);
  await step('j j a', /› Anna/);
  await step('\r', /third.*Anna/);
  await step('d', 'Due date (DD.MM.YYYY');
  await step('5.1.2999\r', /05\.01\.2999/);
  await server.owner.api.work.plan({ id: ids[1], priority: 'high' });
  await step('p', '› Routine');
  await step('kk\r', /second: Someone else has changed/);
  await step('\u001B', '› Cardio');
  await step('m', /Mine[^]*› second.*High/);
});
