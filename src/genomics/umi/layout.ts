import type { Track } from '../../core/analysis/kinds.js';
import { readStructureOf, type Preprocessing } from '../../core/analysis/preprocessing.js';
import {
  formatSegments,
  isDuplex,
  leastLength,
  umiTracks,
  type ReadStructure,
  type Segment,
} from '../../core/analysis/read-structure.js';
import { InputError } from '../../core/errors.js';
import type { FileSource } from '../decoding/bytes.js';
import type { FastqRecord } from '../formats/fastq/records.js';
import { firstReads, surveyReads } from '../formats/fastq/survey.js';

export type LaneFiles = { R1: FileSource } & Partial<Record<Track, FileSource>>;

/** Leaves only the sample's DNA in the record, and returns its part of the UMI. */
function takeApart(record: FastqRecord, segments: readonly Segment[]): string {
  const { bases, qualities } = record;
  let umi = '';
  let from = 0;
  for (const { kind, length } of segments) {
    const to = length === null ? bases.length : from + length;
    if (kind === 'M') umi += bases.slice(from, to).padEnd(length ?? 1, 'N');
    if (kind === 'T') {
      record.bases = bases.slice(from, to);
      record.qualities = qualities.slice(from, to);
    }
    from = to;
  }
  return umi;
}

/** A panel's read structure, applied to the files of one lane. */
export class ReadLayout {
  private readonly structure: ReadStructure;
  private readonly umiTracks: Track[];
  /** An index read that holds no UMI is never looked at. */
  private readonly usedTracks: Track[];
  private readonly separator: string;
  /** The short form `umi` promises nothing of each read's length, so there a stray short read is only dropped. */
  private readonly allowsShortReads: boolean;

  constructor(
    settings: Preprocessing,
    private readonly files: LaneFiles,
  ) {
    this.structure = readStructureOf(settings);
    this.umiTracks = umiTracks(this.structure);
    const templates = (['R1', 'R2'] as const).filter((track) => this.structure[track]);
    this.usedTracks = [...new Set([...templates, ...this.umiTracks])];
    this.separator = isDuplex(this.structure) ? '-' : '';
    this.allowsShortReads = Boolean(settings.umi);
  }

  /** Cuts the reads of one fragment down to its DNA, and returns its UMI: empty if the panel has none. */
  takeUmi(recordOf: (track: Track) => FastqRecord): string {
    let umi = '';
    for (const track of this.usedTracks) {
      const record = recordOf(track);
      if (!this.allowsShortReads && this.isShort(track, record)) throw this.tooShort(track, record);
      const part = takeApart(record, this.structure[track]!);
      umi = umi ? umi + this.separator + part : part;
    }
    return umi;
  }

  /** Throws unless the first reads of the files fit the structure. It reads little, and so can precede a charge. */
  async check(): Promise<void> {
    if (this.usedTracks.length === 0) return;
    const { files } = this;
    const first = await firstReads(files.R1);
    if (first.length === 0) return;
    const isInterleaved = !(files.R2 ?? files.I1 ?? files.I2) && surveyReads(first).isInterleaved;
    for (const track of this.usedTracks) {
      const file = files[track];
      if (isInterleaved && (track === 'R1' || track === 'R2'))
        this.checkReads(
          track,
          first.filter((_, at) => at % 2 === (track === 'R1' ? 0 : 1)),
        );
      else if (file) this.checkReads(track, track === 'R1' ? first : await firstReads(file));
      else {
        const key = this.umiTracks.includes(track) ? 'pipeline:noUmiTrack' : 'umi:error.noMate';
        throw new InputError(key, { file: files.R1.name, track });
      }
    }
  }

  private checkReads(track: Track, records: FastqRecord[]): void {
    const short = records.filter((record) => this.isShort(track, record));
    if (short.length > (this.allowsShortReads ? records.length / 2 : 0))
      throw this.tooShort(track, short[0]!);
    const masked = records.filter((record) => /^N+$/.test(takeApart({ ...record }, this.structure[track]!)));
    if (masked.length > records.length / 2)
      throw new InputError('umi:error.masked', { file: this.nameOf(track) });
  }

  private isShort(track: Track, { bases }: FastqRecord): boolean {
    return bases.length < leastLength(this.structure[track]!);
  }

  private nameOf(track: Track): string {
    return (this.files[track] ?? this.files.R1).name;
  }

  private tooShort(track: Track, { name, bases }: FastqRecord): InputError {
    const segments = this.structure[track]!;
    return new InputError('umi:error.shortRead', {
      file: this.nameOf(track),
      read: name,
      given: bases.length,
      needed: leastLength(segments),
      structure: formatSegments(segments),
    });
  }
}
