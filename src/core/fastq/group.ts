import { groupBy } from '../group-by.js';
import { TRACKS, type Track } from '../analysis/kinds.js';
import type { Message, MessageKey } from '../i18n/translate.js';
import { parseFastqName, type FastqName } from './names.js';

/** A file to place. `folder` is any spelling of where it lies, or empty when that is not known. */
export interface NamedFile {
  name: string;
  folder: string;
}

/** The files that were sequenced together. */
export type GroupedReadSet<File> = { lane: number | null; R1: File } & Partial<Record<Track, File>>;

export interface GroupedSample<File> {
  name: string;
  readSets: GroupedReadSet<File>[];
}

export interface Grouping<File> {
  samples: GroupedSample<File>[];
  /** Samples that can be read in two ways, or lack a file. They are never guessed at. */
  refused: { name: string; reason: Message }[];
  /** Reads that the demultiplexer could give to no sample. */
  undetermined: File[];
}

type Parsed<File> = FastqName & { file: File };
type DraftSet<File> = { lane: number | null } & Partial<Record<Track, File>>;

/** Such a folder divides one sample's files; any other may divide two people's. */
const LANE_OR_TRACK_FOLDER = /(^|[/\\])(L|Lane_?|[RI])\d+$/i;

export const pathOf = ({ folder, name }: NamedFile): string => (folder ? `${folder}/${name}` : name);
const homeFolder = ({ file }: Parsed<NamedFile>): string => file.folder.replace(LANE_OR_TRACK_FOLDER, '');

/** Illumina's and MGI's names for the reads that fit no index. */
export const isUndetermined = ({ sample, barcode }: FastqName): boolean =>
  /^undetermined$/i.test(sample) || barcode === 'undecoded';

function refusal(key: MessageKey, files: NamedFile[]): Message {
  return { key, params: { files: files.map(pathOf).join(', ') } };
}

function firstOfEach<File extends NamedFile>(files: Parsed<File>[], keyOf: (file: Parsed<File>) => string) {
  return [...groupBy(files, keyOf).values()].flatMap((group) => group.slice(0, 1).map(({ file }) => file));
}

function mayBeTwoPeople<File extends NamedFile>(files: Parsed<File>[]): Message | null {
  const origins = firstOfEach(files, (file) => `${file.flowCell ? '' : homeFolder(file)}\n${file.library}`);
  return origins.length > 1 ? refusal('core:fastq.twoSamples', origins) : null;
}

function toReadSets<File extends NamedFile>(files: Parsed<File>[]): GroupedReadSet<File>[] | Message {
  const sets: GroupedReadSet<File>[] = [];
  const setKey = (file: Parsed<File>) =>
    `${file.file.folder.replace(/(^|[/\\])[RI]\d$/i, '')}\n${file.readSet}`;
  for (const members of groupBy(files, setKey).values()) {
    const set: DraftSet<File> = { lane: members[0]?.lane ?? null };
    for (const { track, file } of members) {
      if (!track) return refusal('core:fastq.unknownTrack', [file]);
      if (set[track]) return refusal('core:fastq.trackTwice', [set[track], file]);
      set[track] = file;
    }
    if (!set.R1)
      return refusal(
        'core:fastq.noFirstRead',
        members.map(({ file }) => file),
      );
    sets.push({ ...set, R1: set.R1 });
  }
  const incomplete = sets.filter((set) =>
    TRACKS.some((track) => !set[track] && sets.some((other) => other[track])),
  );
  return incomplete.length > 0
    ? refusal(
        'core:fastq.partlyFilled',
        incomplete.map((set) => set.R1),
      )
    : sets;
}

/**
 * Groups FASTQ files into samples, read sets and tracks by their names. With a name as `naming`, a person vouches
 * that they are all one sample; a function gives each file's sample, as a sheet does.
 */
export function groupFastqs<File extends NamedFile>(
  files: File[],
  naming?: string | ((file: File) => string),
): Grouping<File> {
  const [sampleName, sheetName] = typeof naming === 'function' ? [undefined, naming] : [naming, undefined];
  const parsed = files
    .map((file) => ({ ...parseFastqName(file.name), file }))
    .sort((a, b) => pathOf(a.file).localeCompare(pathOf(b.file), 'en', { numeric: true }));
  const isSkipped = (file: Parsed<File>) => !sampleName && isUndetermined(file);
  const nameOf = (file: Parsed<File>) =>
    sampleName ??
    sheetName?.(file.file) ??
    (file.sample || homeFolder(file).split(/[/\\]/).at(-1) || 'sample');

  const grouping: Grouping<File> = {
    samples: [],
    refused: [],
    undetermined: parsed.filter(isSkipped).map(({ file }) => file),
  };
  const placed = parsed.filter((file) => !isSkipped(file));
  if (sampleName && placed.length === 2 && new Set(placed.map(({ track }) => track)).size === 2) {
    for (const file of placed) Object.assign(file, { readSet: '' });
  }
  const mateless = placed.filter(
    ({ track, readSet }) =>
      track === 'R2' && !placed.some((other) => other.track === 'R1' && other.readSet === readSet),
  );
  for (const [name, members] of groupBy(placed, nameOf)) {
    const result = (sampleName ? null : mayBeTwoPeople(members)) ?? toReadSets(members);
    if (!Array.isArray(result)) {
      grouping.refused.push({ name, reason: result });
    } else if (mateless.length > 0 && !result[0]?.R2) {
      // Single-end reads beside a second read with no first are more likely a misnamed pair.
      const suspects = [...members, ...mateless].map(({ file }) => file);
      grouping.refused.push({ name, reason: refusal('core:fastq.misnamedPair', suspects) });
    } else {
      grouping.samples.push({ name, readSets: result });
    }
  }
  return grouping;
}

export function filesOfReadSets<File>(readSets: Partial<Record<Track, File | null>>[]): File[] {
  return readSets.flatMap((set) => TRACKS.flatMap((track) => set[track] ?? []));
}
