// The processes that the faults strike: a server, its jobs and a client.
import { fork, type ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { openSync, writeFileSync, existsSync, readlinkSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { variantKey, type VaryaClient } from '../../src/core/index.js';
import { createClient, fileBytes } from '../../src/core/node/index.js';
import { generateDemo } from '../../src/pipeline/demo/generate.js';
import { addReference } from '../../src/pipeline/references/add.js';
import { JOB_FILES, readJobFile, type JobFile } from '../../src/server/platform/jobs/protocol.js';
import { slurm } from '../../src/server/platform/jobs/slurm/commands.js';
import { freePort } from '../../tests/support/real-servers.js';
import { ServerProcess } from '../../tests/support/server-process.js';
import { PRICE_ROUBLES, type Assignment, type Phase } from './journal.js';
import { openReceiver, type Receiver } from './receiver.js';

const ADMIN = { email: 'admin@example.org', password: 'an administrator' };
const USER = { email: 'user@example.org', password: 'a customer here' };

export class Laboratory {
  /** Emits each phase as the client enters it. */
  readonly phases = new EventEmitter();
  private client: ChildProcess | undefined;

  private constructor(
    readonly server: ServerProcess,
    readonly user: VaryaClient,
    readonly assignment: Assignment,
    readonly receiver: Receiver,
  ) {}

  static async open(folder: string, settings: Record<string, string>, isFull: boolean): Promise<Laboratory> {
    const { fasta, genes, bed, samples } = await generateDemo(join(folder, 'demo'));
    const home = join(folder, 'home');
    await addReference(home, 'synthetic', { fasta, sources: [{ kind: 'genes', path: genes }] });
    const receiver = await openReceiver();
    const env = {
      VARYA_WEBHOOK_HOSTS: receiver.host,
      VARYA_ADMIN_PASSWORD: ADMIN.password,
      VARYA_PART_BYTES: String(5 * 1024 ** 2),
      VARYA_LEASE_SECONDS: '6',
      ...settings,
    };
    const server = await new ServerProcess(home, env, ['--port', String(await freePort())]).start();

    const [admin, user] = [createClient({ server: server.url }), createClient({ server: server.url })];
    await admin.login(ADMIN.email, ADMIN.password);
    await admin.api.users.create({ ...USER, role: 'user' });
    await admin.api.tariffs.create({ name: 'Any', max_size: 100, price: PRICE_ROUBLES });
    await admin.api.webhooks.create({ name: 'LIMS', url: `http://${receiver.host}/` });
    const targets = await admin.api.files.attach(
      { name: basename(bed), kind: 'bed' },
      { file: await fileBytes(bed) },
    );
    const panel = await admin.api.panels.create({
      name: 'Synthetic',
      slug: 'synthetic',
      BEDFile: targets.id,
      mutation_types: ['germ', 'somat'],
    });
    const { userId } = await user.login(USER.email, USER.password);
    const project = await user.api.projects.create({ name: 'Faults', panel: panel.id });
    const { fastq, planted } = samples[2]!;
    const assignment = {
      ...{ url: server.url, folder, userId, projectId: project.id, fastq, isFull },
      adminToken: admin.token ?? '',
      userToken: user.token ?? '',
      planted: planted.map(variantKey).sort(),
    };
    return new Laboratory(server, user, assignment, receiver);
  }

  /** The folders of the attempts of this kind whose workers have started. */
  async attemptsAt(kind: string): Promise<string[]> {
    const jobs = join(this.server.home, 'jobs');
    const found: string[] = [];
    for (const name of await readdir(jobs).catch(() => [])) {
      const folder = join(jobs, name);
      const job = await readJobFile<JobFile>(folder, JOB_FILES.job);
      if (job?.kind === kind && existsSync(join(folder, JOB_FILES.progress))) found.push(folder);
    }
    return found;
  }

  /** Kills a worker of a job of this kind, which may be one of its parts. False if none runs. */
  async killJob(kind: string, chance: number): Promise<boolean> {
    const { server } = this;
    const folders = await this.attemptsAt(kind);
    const isOfKind = (path: string) => folders.some((folder) => path.includes(folder));
    const oneOf = <Item>(items: Item[]) => items[Math.floor(chance * items.length)];
    try {
      if (server.env.VARYA_EXECUTOR !== 'slurm') {
        const pid = oneOf(
          (await server.workers()).filter((pid) => isOfKind(readlinkSync(`/proc/${pid}/cwd`))),
        );
        return pid !== undefined && process.kill(pid, 'SIGKILL');
      }
      const queue = await slurm('squeue', ['--me', '--noheader', '--states=running', '--format=%i %Z']);
      const line = oneOf(queue.split('\n').filter(isOfKind));
      if (line) await slurm('scancel', ['--batch', '--signal=KILL', line.split(' ')[0]!]);
      return line !== undefined;
    } catch {
      return false;
    }
  }

  startClient(): void {
    const log = openSync(join(this.assignment.folder, 'client.log'), 'a');
    this.client = fork(join(import.meta.dirname, 'client.ts'), [JSON.stringify(this.assignment)], {
      stdio: ['ignore', log, log, 'ipc'],
    });
    this.client.on('message', (phase: Phase) => this.phases.emit(phase));
  }

  async killClient(): Promise<void> {
    const { client } = this;
    if (client?.exitCode === null && client.signalCode === null)
      await Promise.all([once(client, 'exit'), client.kill('SIGKILL')]);
  }

  /** Lets the client finish the cases that it has begun. */
  async finishCases(signal: AbortSignal): Promise<void> {
    writeFileSync(join(this.assignment.folder, 'closing'), '');
    if (this.client?.exitCode === null) await once(this.client, 'exit', { signal });
  }

  async close(): Promise<void> {
    await this.killClient();
    await this.server.stop();
    this.receiver.close();
    writeFileSync(join(this.assignment.folder, 'server.log'), this.server.log);
  }
}
