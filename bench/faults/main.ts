// Strikes a working laboratory with faults, then checks that nothing was lost.
// Usage: scripts/with-postgres.sh scripts/with-s3.sh npm run bench:faults -- [--faults 100] [--seed 1]
// Without those scripts it runs on the embedded database and a folder, with the three kills alone.
// Inside scripts/with-slurm.sh, `--scatter` has each analysis scattered over Slurm jobs.
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { groupBy } from '../../src/core/group-by.js';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { readConfig } from '../../src/server/platform/config.js';
import { openDatabase, type Database } from '../../src/server/platform/database/open.js';
import { openGate, type Gate, type GateState } from '../../tests/support/gate.js';
import { bucketSettings, databaseSettings } from '../../tests/support/real-servers.js';
import { audit } from './audit.js';
import { owesNothing } from './follow-ups.js';
import { factsOf, PHASES, readJournal, FOLLOW_UPS } from './journal.js';
import { Laboratory } from './laboratory.js';

/** About how long each phase lasts. A fault comes at a random moment of that. */
const PHASE_MS = { billing: 40, upload: 400, analysis: 2500, export: 200, pair: 1500, copy_number: 300 };
type Moment = keyof typeof PHASE_MS;
const isFollowUp = (moment: Moment) => FOLLOW_UPS.some((kind) => kind === moment);
/** The demo's reads then make several portions, aligned by two jobs, and two jobs call them. */
const SCATTERING = {
  VARYA_EXECUTOR: 'slurm',
  VARYA_PORTION_READS: '2000',
  VARYA_SLURM_MAX_PARTS: '2',
  VARYA_SLURM_THREADS: '1',
  VARYA_SLURM_MEMORY_MB: '2000',
  VARYA_SLURM_POLL_SECONDS: '0.5',
};
/** Such an analysis is seven jobs, and takes about this many times as long. */
const SCATTERED_SLOWNESS = 5;
/** A run of fewer faults has no tumours and no sequencing runs, so that it stays quick. */
const FAULTS_OF_A_FULL_RUN = 12;
/** With no progress for this long, something is stuck. */
const STUCK_MS = 600_000;
const patience = () => AbortSignal.timeout(STUCK_MS);

async function until(isTrue: () => boolean | Promise<boolean>): Promise<void> {
  const signal = patience();
  while (!(await isTrue())) await delay(50, undefined, { signal });
}

/** Each takes a random number from 0 to 1, and returns when what it took away is back. */
function faultsOf(
  lab: Laboratory,
  gate: Gate | undefined,
): Record<string, (chance: number, phase: Moment) => Promise<unknown>> {
  const { server } = lab;
  const crash = process.env.VARYA_TEST_POSTGRES_CRASH;
  const outage = (state: GateState) => async (chance: number) => {
    const before = gate?.refusals;
    gate?.set(state);
    // One that nobody met would be no fault.
    await until(() => gate?.refusals !== before);
    await delay(300 + chance * 2000);
    gate?.set('open');
  };
  return {
    'server killed': () => server.stop('SIGKILL').then(() => server.start()),
    'job killed': (chance, phase) => until(() => lab.killJob(phase, chance)),
    'client killed': () => lab.killClient().then(() => lab.startClient()),
    ...(crash && { 'database crashed': () => execa(crash, { stdio: 'ignore' }) }),
    ...(gate && { 'storage unreachable': outage('unreachable'), 'storage full': outage('full') }),
  };
}

/** Kinds come in shuffled rounds, so that even a short run has each. */
async function strike(lab: Laboratory, gate: Gate | undefined, count: number, random: Random): Promise<void> {
  const faults = faultsOf(lab, gate);
  const chance = () => random.fraction();
  const tally = new Map<string, number>();
  const phases: Moment[] = [...PHASES, ...(lab.assignment.isFull ? FOLLOW_UPS : [])];
  let round: string[] = [];
  for (let done = 1; done <= count; done++) {
    if (round.length === 0) round = Object.keys(faults);
    const [kind = ''] = round.splice(Math.floor(chance() * round.length), 1);
    const choices = phases.filter(
      (phase) => kind !== 'job killed' || phase === 'analysis' || isFollowUp(phase),
    );
    const phase = choices.length === 1 ? choices[0]! : choices[Math.floor(chance() * choices.length)]!;
    if (isFollowUp(phase)) await until(async () => (await lab.attemptsAt(phase)).length > 0);
    else await once(lab.phases, phase, { signal: patience() });
    await delay(
      chance() * PHASE_MS[phase] * (values.scatter && phase === 'analysis' ? SCATTERED_SLOWNESS : 1),
    );
    await faults[kind]!(chance(), phase);
    if (!lab.server.isRunning) throw new Error(`The server did not survive: ${kind}`);
    tally.set(`${kind} ${phase}`, (tally.get(`${kind} ${phase}`) ?? 0) + 1);
    console.error(`${done}/${count}: ${kind} in ${phase}`);
  }
  console.log(`| Fault | ${phases.join(' | ')} |\n${'| --- '.repeat(phases.length + 1)}|`);
  for (const kind of Object.keys(faults))
    console.log(`| ${kind} | ${phases.map((phase) => tally.get(`${kind} ${phase}`) ?? 0).join(' | ')} |`);
}

/** Shows what the faults met. */
async function printJobs(db: Database): Promise<void> {
  const jobs = await db.selectFrom('jobs').select(['kind', 'attempt', 'status']).orderBy('kind').execute();
  console.log('\n| Job | All | Tried again | Failed |\n| --- | --- | --- | --- |');
  for (const [kind, all] of groupBy(jobs, (job) => job.kind)) {
    const again = all.filter(({ attempt }) => attempt > 1).length;
    console.log(
      `| ${kind} | ${all.length} | ${again} | ${all.filter(({ status }) => status === 'error').length} |`,
    );
  }
}

useLocaleFiles();
const { values } = parseArgs({
  options: {
    faults: { type: 'string', default: '100' },
    seed: { type: 'string', default: '1' },
    scatter: { type: 'boolean' },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'varya-faults-'));
const bucket = bucketSettings();
const gate = bucket.VARYA_S3_ENDPOINT ? await openGate(bucket.VARYA_S3_ENDPOINT) : undefined;
const settings = {
  ...(await databaseSettings()),
  ...bucket,
  ...(gate && { VARYA_S3_ENDPOINT: gate.url }),
  ...(values.scatter && SCATTERING),
};
const lab = await Laboratory.open(folder, settings, Number(values.faults) >= FAULTS_OF_A_FULL_RUN);
const config = readConfig(lab.server.home, settings);
let db: Database | undefined;
process.exitCode = 1;
try {
  lab.startClient();
  await strike(lab, gate, Number(values.faults), new Random(Number(values.seed)));
  await lab.finishCases(patience());
  db = await openDatabase(config);
  await until(() => owesNothing(db!));
  // The server clears what interrupted attempts have left.
  await until(() => readdirSync(join(lab.server.home, 'jobs')).length === 0);

  const journal = readJournal(folder);
  const checks = await audit(config, db, lab, journal);
  await printJobs(db);
  console.log('\n| Claim | Checked | Failed |\n| --- | --- | --- |');
  for (const { claim, checked, failed } of checks)
    console.log(`| ${claim} | ${checked} | ${failed.length} |`);
  for (const { claim, failed } of checks) for (const item of failed) console.log(`FAILED ${claim}: ${item}`);
  for (const { detail } of factsOf(journal, 'ending'))
    if (detail) console.log(`An analysis failed, and was run again: ${detail}`);
  if (checks.every(({ failed }) => failed.length === 0)) process.exitCode = 0;
} finally {
  await db?.destroy();
  await lab.close();
  gate?.close();
  if (process.exitCode === 0) rmSync(folder, { recursive: true });
  else console.error(`The logs and the journal are in ${folder}`);
}
