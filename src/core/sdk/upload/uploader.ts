import pLimit from 'p-limit';
import type { FilePurpose, StoredFile, UploadedPart } from '../../contract/files.js';
import { UPLOAD_WORKERS } from '../../contract/limits.js';
import { InputError, toFailure, VaryaError, type FailureKind } from '../../errors.js';
import { isUploadableName } from '../../fastq/names.js';
import type { VaryaClient } from '../client.js';
import type { Clock } from '../clock.js';
import { CancelledError } from '../errors.js';
import { uniqueKey } from '../unique-key.js';
import { PartSender } from './part-sender.js';
import { md5Of, type UploadSource } from './source.js';
import { SpeedMeter } from './speed.js';

export type UploadStage = 'waiting' | 'preparing' | 'starting' | 'uploading' | 'finishing' | 'finished';

export interface UploadProgress {
  stage: UploadStage;
  /** With what an earlier, interrupted attempt left on the server. */
  sentBytes: number;
  totalBytes: number;
  bytesPerSecond: number;
}

export interface UploadOptions {
  signal?: AbortSignal;
  purpose?: FilePurpose;
  onProgress?(progress: UploadProgress): void;
}

/** Says at which stage an upload failed, and why. */
export class UploadError extends VaryaError {
  override name = 'UploadError';
  override readonly kind: FailureKind;

  constructor(
    readonly stage: UploadStage,
    file: string,
    cause: unknown,
  ) {
    const { kind, ...reason } = toFailure(cause);
    super(`core:upload.failed.${stage}`, { file, reason }, { cause });
    this.kind = kind;
  }
}

/** Multipart uploads. However many files it is given, at most 3 parts are in flight. */
export class Uploader {
  private readonly workers = pLimit(UPLOAD_WORKERS);
  /** A file is signed only shortly before its parts go, so that its URLs do not expire in the queue. */
  private readonly openFiles = pLimit(UPLOAD_WORKERS);
  private readonly fingerprints = new Set<string>();
  private readonly speed: SpeedMeter;

  constructor(
    private readonly client: VaryaClient,
    /** Marks the files that were sent together. */
    readonly uploadSession: string = uniqueKey(),
  ) {
    this.speed = new SpeedMeter(client.clock);
  }

  /** Of all files together. */
  get bytesPerSecond(): number {
    return this.speed.bytesPerSecond;
  }

  /** Resolves once the server has joined the parts. Called again after an interruption, it sends what is missing. */
  async upload(source: UploadSource, options: UploadOptions = {}): Promise<StoredFile> {
    if (options.purpose !== 'import' && !isUploadableName(source.name)) {
      throw new InputError('core:upload.notFastq', { file: source.name });
    }
    if (source.size === 0) throw new InputError('core:upload.empty', { file: source.name });
    const fingerprint = await source.fingerprint();
    if (this.fingerprints.has(fingerprint))
      throw new InputError('core:upload.alreadyListed', { file: source.name });

    const tracker = new ProgressTracker(
      source.size,
      [this.speed, new SpeedMeter(this.client.clock)],
      this.client.clock,
      options,
    );
    this.fingerprints.add(fingerprint);
    try {
      tracker.enter('waiting');
      return await this.openFiles(() => this.transfer(source, fingerprint, tracker, options));
    } catch (error) {
      throw options.signal?.aborted
        ? new CancelledError()
        : new UploadError(tracker.stage, source.name, error);
    } finally {
      this.fingerprints.delete(fingerprint);
    }
  }

  private async transfer(
    source: UploadSource,
    fingerprint: string,
    tracker: ProgressTracker,
    options: UploadOptions,
  ) {
    const { api } = this.client;
    const { size } = source;
    const failed = new AbortController();
    const signal = options.signal ? AbortSignal.any([options.signal, failed.signal]) : failed.signal;

    tracker.enter('preparing');
    const started = await api.uploads.start(
      {
        object_key: source.name,
        size,
        upload_session: this.uploadSession,
        fingerprint,
        purpose: options.purpose,
      },
      { signal, retry: true },
    );
    if (started.file.status === 'uploaded') {
      tracker.enter('finished');
      return started.file;
    }

    tracker.enter('starting');
    const target = { upload_id: started.UploadId, object_key: started.Key };
    const sender = new PartSender(this.client, { ...target, size }, signal);
    const isToBucket = started.part_checksum === 'md5';
    const chunkSize = isToBucket ? started.chunk_size : await sender.signAll();
    const held = new Map(started.parts.map((part) => [part.PartNumber, part]));

    tracker.enter('uploading');
    const sendPart = async (index: number): Promise<UploadedPart> => {
      if (signal.aborted) throw new CancelledError();
      const part = await source.part(index * chunkSize, Math.min((index + 1) * chunkSize, size));
      const earlier = held.get(index + 1);
      const md5 = isToBucket ? await md5Of(part) : undefined;
      const isHeld = earlier && (md5 ? earlier.ChecksumMD5 === md5 : earlier.ChecksumSHA256 === part.sha256);
      const ETag = isHeld
        ? earlier.ETag
        : await sender.send(index, { ...part, md5 }, (bytes) => tracker.sent(index, bytes));
      tracker.sent(index, part.bytes.size, { isTraffic: !isHeld });
      part.release?.();
      return { PartNumber: index + 1, ETag };
    };
    const indexes = Array.from({ length: Math.ceil(size / chunkSize) }, (_, index) => index);
    const parts = await this.workers.map(indexes, sendPart).catch((error: unknown) => {
      failed.abort();
      throw error;
    });

    tracker.enter('finishing');
    const { file } = await api.uploads.complete({ ...target, parts }, { signal, retry: true });
    tracker.enter('finished');
    return file;
  }
}

/** A quick line moves a thousand pieces a second, and wording each one's progress would cost as much as hashing it. */
const BETWEEN_REPORTS = { ms: 100, share: 0.01 };

class ProgressTracker {
  stage: UploadStage = 'waiting';
  private sentBytes = 0;
  private reported = { atMs: 0, sentBytes: 0 };
  private readonly sentOfPart = new Map<number, number>();

  constructor(
    private readonly totalBytes: number,
    private readonly meters: [whole: SpeedMeter, own: SpeedMeter],
    private readonly clock: Clock,
    private readonly options: UploadOptions,
  ) {}

  enter(stage: UploadStage): void {
    this.stage = stage;
    if (stage === 'finished') this.sentBytes = this.totalBytes;
    this.report();
  }

  /** A retry starts its part again from 0, so the total can fall. */
  sent(partIndex: number, bytes: number, { isTraffic = true } = {}): void {
    const added = bytes - (this.sentOfPart.get(partIndex) ?? 0);
    this.sentOfPart.set(partIndex, bytes);
    this.sentBytes += added;
    if (isTraffic && added >= 0) for (const meter of this.meters) meter.record(added);
    const isDue =
      this.clock.now() - this.reported.atMs >= BETWEEN_REPORTS.ms ||
      Math.abs(this.sentBytes - this.reported.sentBytes) >= BETWEEN_REPORTS.share * this.totalBytes;
    if (isDue) this.report();
  }

  private report(): void {
    const { stage, sentBytes, totalBytes } = this;
    this.reported = { atMs: this.clock.now(), sentBytes };
    this.options.onProgress?.({
      stage,
      sentBytes,
      totalBytes,
      bytesPerSecond: this.meters[1].bytesPerSecond,
    });
  }
}
