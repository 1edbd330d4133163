import { randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { browserFileSource, CancelledError, Uploader, VaryaClient } from '../../../src/core/index.js';
import { fileSource } from '../../../src/core/node/index.js';
import { SpeedMeter } from '../../../src/core/sdk/upload/speed.js';
import { hurriedClock, manualClock } from '../../support/clock.js';
import { scratchFile } from '../../support/files.js';
import { droppedConnection, reply, tappedTransport } from '../../support/network.js';
import { testServer } from '../../support/server.js';

const PART_BYTES = 1000;
const serverClock = manualClock();
let server, user;
beforeAll(async () => {
  server = await testServer({ env: { VARYA_PART_BYTES: String(PART_BYTES) }, clock: serverClock });
  user = await server.user();
});

const newFile = (bytes = 4500) => scratchFile('S_R1.fastq.gz', randomBytes(bytes));
const storedBytes = async (file) => readFileSync(await server.services.storage.localPath(file.object_key));
const partOf = (request) => Number(/parts\/[\w-]+\/(\d+)/.exec(request.url)?.[1] ?? 0);

/** An uploader whose part requests go through `onPart`. */
function uploaderWith(onPart = (request, send) => send(request)) {
  const transport = tappedTransport((request, send) =>
    partOf(request) ? onPart(request, send) : send(request),
  );
  const clock = hurriedClock();
  const client = server.client({ transport, clock });
  client.session.begin(user.session.current);
  const uploader = new Uploader(client);
  return {
    client,
    clock,
    requests: transport.requests,
    sentParts: () => transport.requests.map(partOf).filter(Boolean),
    upload: async (path, options = {}) => uploader.upload(await fileSource(path), options),
  };
}

describe('Uploader', () => {
  it("sends files in the server's chunks, three parts at a time in all", async () => {
    let [active, most] = [0, 0];
    const { upload, requests } = uploaderWith((request, send) => {
      most = Math.max(most, ++active);
      return send(request).finally(() => active--);
    });
    const paths = [4500, 3000, 1, 2001, 7000].map((bytes) => newFile(bytes));
    const stages = new Set();
    const files = await Promise.all(
      paths.map((path) => upload(path, { onProgress: ({ stage }) => stages.add(stage) })),
    );

    expect(most).toBe(3);
    expect(Math.max(...requests.filter(partOf).map(({ body }) => body.size))).toBe(PART_BYTES);
    expect(requests.filter(partOf).some(({ headers }) => headers.authorization)).toBe(false);
    expect([...stages]).toEqual(['waiting', 'preparing', 'starting', 'uploading', 'finishing', 'finished']);
    for (const [index, file] of files.entries())
      expect(await storedBytes(file)).toEqual(readFileSync(paths[index]));
  });

  it('tries a part five more times, 5 s apart, and then says where it failed', async () => {
    const { upload, clock, sentParts } = uploaderWith(droppedConnection);
    await expect(upload(newFile(10))).rejects.toMatchObject({
      stage: 'uploading',
      message: expect.stringContaining('S_R1.fastq.gz'),
    });
    expect(sentParts()).toHaveLength(6);
    expect(clock.waits).toEqual([5000, 5000, 5000, 5000, 5000]);
  });

  it('sends a part again if it was damaged on the way', async () => {
    const { upload, sentParts } = uploaderWith((request, send) =>
      send(
        sentParts().length === 2 ? { ...request, body: new Blob([randomBytes(request.body.size)]) } : request,
      ),
    );
    const path = newFile();
    expect(await storedBytes(await upload(path))).toEqual(readFileSync(path));
    expect(sentParts()).toHaveLength(6);
  });

  it('resumes in another client with only the missing parts, and sends a finished file never again', async () => {
    const path = newFile(9000);
    const stop = new AbortController();
    const arrived = [];
    const first = uploaderWith(async (request, send) => {
      if (partOf(request) > 4)
        return new Promise((_, reject) => request.signal.addEventListener('abort', reject));
      const response = await send(request);
      if (arrived.push(partOf(request)) === 4) stop.abort();
      return response;
    });
    await expect(first.upload(path, { signal: stop.signal })).rejects.toBeInstanceOf(CancelledError);

    const second = uploaderWith();
    const file = await second.upload(path);
    expect(second.sentParts().sort()).toEqual([5, 6, 7, 8, 9]);
    expect(await storedBytes(file)).toEqual(readFileSync(path));

    const third = uploaderWith();
    expect((await third.upload(path)).id).toBe(file.id);
    expect(third.sentParts()).toEqual([]);
  });

  it('signs expired URLs again and stays logged in', async () => {
    const { upload, client, requests, sentParts } = uploaderWith((request, send) => {
      if (sentParts().length === 4) serverClock.advance(7 * 3_600_000);
      return send(request);
    });
    const path = newFile(8000);
    expect(await storedBytes(await upload(path))).toEqual(readFileSync(path));
    expect(requests.filter(({ url }) => url.includes('upload-urls'))).toHaveLength(2);
    expect(client.session.current).not.toBeNull();
  });

  it('gives up on a storage that refuses every signature, or hides the ETag', async () => {
    const refused = uploaderWith(async () => reply(403, ''));
    await expect(refused.upload(newFile(10))).rejects.toThrow('keeps refusing');
    expect(refused.sentParts()).toHaveLength(3);
    await expect(uploaderWith(async () => reply(200, '')).upload(newFile(10))).rejects.toThrow('CORS');
  });

  it('refuses other files, a file that is listed twice, and one that is still being written', async () => {
    const { upload } = uploaderWith();
    await expect(upload(scratchFile('reads.bam', 'x'))).rejects.toThrow('only fastq.gz and fq.gz');
    const path = newFile();
    const outcomes = await Promise.allSettled([upload(path), upload(path)]);
    expect(outcomes.flatMap((outcome) => outcome.reason?.message ?? [])).toEqual([
      'S_R1.fastq.gz is already in the upload list.',
    ]);

    const growing = newFile(9000);
    const slow = uploaderWith((request, send) =>
      send(request).finally(() => appendFileSync(growing, 'more')),
    );
    await expect(slow.upload(growing)).rejects.toThrow('changed while it was being read');
  });

  it("takes a browser's File over fetch", async () => {
    const bytes = randomBytes(2500);
    const uploader = new Uploader(new VaryaClient({ server: server.url, token: user.token }));
    expect(
      await storedBytes(await uploader.upload(browserFileSource(new File([bytes], 'B_1.fq.gz')))),
    ).toEqual(bytes);
  });
});

describe('SpeedMeter', () => {
  it('averages over the last 10 s', () => {
    const clock = manualClock();
    const meter = new SpeedMeter(clock);
    const send = (seconds, bytesPerSecond) => {
      for (let second = 0; second < seconds; second++) {
        clock.advance(1000);
        meter.record(bytesPerSecond);
      }
    };
    send(20, 1000);
    send(5, 3000);
    expect(meter.bytesPerSecond).toBe(2000);
    clock.advance(10_000);
    expect(meter.bytesPerSecond).toBe(0);
  });
});
