import { randomBytes, randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { UPLOAD_WORKERS } from '../../src/core/contract/limits.js';
import type { UploadedPart } from '../../src/core/contract/files.js';
import { readConfig } from '../../src/server/platform/config.js';
import { openHome, VARYA, type Laboratory } from './laboratory.js';
import {
  inTurn,
  median,
  millisecondsOf,
  run,
  spread,
  usageOf,
  type Row,
  duration,
  type Usage,
} from './measure.js';
import { inFolder } from './population.js';

const FOLDER = inFolder('upload');
const FILE = join(FOLDER, 'SYNTHETIC_R1.fastq.gz');

/** One gzip member of random reads, over and over. It is stored, not packed: neither side looks past the beginning. */
function writeReads(bytes: number): number {
  const bases = () => Buffer.from(randomBytes(150).map((byte) => 'ACGT'.charCodeAt(byte & 3))).toString();
  const reads = Array.from({ length: 20_000 }, (_, at) => `@r${at}\n${bases()}\n+\n${'I'.repeat(150)}\n`);
  const member = gzipSync(reads.join(''), { level: 0 });
  writeFileSync(FILE, '');
  while (statSync(FILE).size < bytes) appendFileSync(FILE, member);
  return statSync(FILE).size;
}

/** Checks that the server has the whole file, and has it forget the file, so that the next upload is not a repeat. */
async function takeBack({ client: { api } }: Laboratory, size: number): Promise<void> {
  const [file] = (await api.files.list()).results;
  if (file?.status !== 'uploaded' || file.client_size !== size) throw new Error('The file did not arrive');
  await api.files.remove({ id: file.id });
}

/** curl is given the parts ready cut, and computes no checksum. */
async function sendWithCurl({ client: { api } }: Laboratory, size: number, parts: string[]): Promise<void> {
  const started = await api.uploads.start({
    object_key: 'SYNTHETIC_R1.fastq.gz',
    size,
    upload_session: randomUUID(),
  });
  const target = { upload_id: started.UploadId, object_key: started.Key };
  const { urls } = await api.uploads.urls({ ...target, size });
  const common = [
    '--fail',
    '--noproxy',
    '*',
    '-H',
    'expect:',
    '-H',
    'content-type: application/octet-stream',
  ];
  const transfers = urls.map((url, at) => {
    // curl would add the file's name to a path that ends in a slash.
    const { origin, pathname, search } = new URL(url);
    return [
      ...common,
      '-T',
      parts[at]!,
      '-o',
      `${parts[at]}.reply`,
      '--request-target',
      pathname + search,
      origin,
    ];
  });
  const parallel = ['--parallel', '--parallel-immediate', '--parallel-max', `${UPLOAD_WORKERS}`];
  run(
    'curl',
    '--no-progress-meter',
    ...parallel,
    ...transfers.flatMap((args) => ['--next', ...args]).slice(1),
  );
  const replies = parts.map((part) => JSON.parse(readFileSync(`${part}.reply`, 'utf8')) as UploadedPart);
  await api.uploads.complete({ ...target, parts: replies });
}

async function withEmptyServer(work: (laboratory: Laboratory) => Promise<Row>): Promise<Row[]> {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  const laboratory = await openHome(join(FOLDER, 'home'));
  try {
    return [await work(laboratory)];
  } finally {
    await laboratory.close();
    rmSync(FOLDER, { recursive: true });
  }
}

async function sendWithVarya(laboratory: Laboratory, size: number): Promise<Usage> {
  const usage = await usageOf([...VARYA, '--home', laboratory.home, 'upload', FILE]);
  await takeBack(laboratory, size);
  return usage;
}

export const upload = (): Promise<Row[]> =>
  withEmptyServer(async (laboratory) => {
    const size = writeReads(2e9);
    const partBytes = readConfig(laboratory.home).VARYA_PART_BYTES;
    await execa('split', ['-b', `${partBytes}`, '-d', '-a', '3', FILE, join(FOLDER, 'part')]);
    const parts = Array.from({ length: Math.ceil(size / partBytes) }, (_, at) =>
      join(FOLDER, `part${String(at).padStart(3, '0')}`),
    );
    // Otherwise the first to send would wait for the disk to take the files that were just made.
    await execa('sync', ['--file-system', FOLDER]);
    const usages: Usage[] = [];
    const ours = async () => {
      usages.push(await sendWithVarya(laboratory, size));
      return usages.at(-1)!.wallMs;
    };
    const curl = async () => {
      const wallMs = await millisecondsOf(() => sendWithCurl(laboratory, size, parts));
      await takeBack(laboratory, size);
      return wallMs;
    };
    const times = await inTurn({ ours, curl }, 3);
    const speed = median(times.curl) / median(times.ours);
    const held = Math.max(...usages.map(({ megabytes }) => megabytes));
    const cpu = duration(median(usages.map(({ cpuMs }) => cpuMs)));
    return {
      work: '`varya upload` of 2 GB on loopback',
      ours: `${spread(times.ours)}: ${speed.toFixed(2)}× its speed; the client takes ${cpu} of CPU and ${held} MB`,
      peer: `curl: ${spread(times.curl)}`,
      target: '≥ 0.85×; under 200 MB',
      holds: speed >= 0.85 && held < 200,
    };
  });

export const largeUpload = (): Promise<Row[]> =>
  withEmptyServer(async (laboratory) => {
    const { megabytes } = await sendWithVarya(laboratory, writeReads(10e9));
    return {
      work: '`varya upload` of 10 GB',
      ours: `The client holds ${megabytes} MB`,
      peer: '',
      target: 'Under 200 MB',
      holds: megabytes < 200,
    };
  });
