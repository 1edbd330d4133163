import type { Track } from '../analysis/kinds.js';

/** What a FASTQ file's name says about it. */
export interface FastqName {
  /** Empty for a bare name such as `R1.fastq.gz`. */
  sample: string;
  lane: number | null;
  /** Null for a read that no track stands for, such as `R3`. */
  track: Track | null;
  /** The name without its track: equal for the files that were sequenced together. */
  readSet: string;
  /** The sample sheet's row number or index. Two libraries under one name may be two people. */
  library: string | null;
  /** With a flow cell's id, the name means the same sample in any folder. */
  flowCell: string | null;
  /** In MGI's names, which have no sample. */
  barcode: string | null;
}

const EXTENSION = /\.(fastq|fq)(\.gz)?$/i;
const IMPORT_EXTENSION = /\.((g\.?)?vcf(\.(txt|csv|tsv|xlsx))?(\.b?gz)?|bam|cram)$/i;
const PROCESSING_SUFFIX = /[._](clean|raw|trimmed)$/i;

/** Each is anchored on the right, since a sample's own name may hold `R1`, `_1` or `L001`. */
const CONVENTIONS = [
  // bcl2fastq and BCL Convert
  /^(?<sample>.+)_(?<library>S\d+)(?:_L(?<lane>\d{3}))?_(?<track>[RI]\d)_\d{3}$/d,
  // CASAVA
  /^(?<sample>.+)_(?<library>[ACGTN]{6,}(?:-[ACGTN]{6,})?|NoIndex)_L(?<lane>\d{3})_(?<track>[RI]\d)_\d{3}$/d,
  // MGI
  /^(?<flowCell>[A-Z]{1,2}\d{8,}[A-Z]?)_L(?<lane>\d\d)_(?:read|(?<barcode>.+))_(?<track>[12])$/d,
  // Novogene
  /^(?<sample>.+)_[A-Z]{3,5}\d{6,}-[\w-]+_(?<flowCell>[A-Z\d]{9})_L(?<lane>\d)_(?<track>[12])$/d,
  // Free form, with R1 or read1
  /^(?:(?<sample>.+?)(?:[._-]L(?<lane>\d{1,3}))?[._-])?(?<track>[RI][1-4]|read[12])(?:[._-]\d{3})?$/di,
  // SRA, ENA and others that number the mates
  /^(?<sample>.+?)(?:_L(?<lane>\d{1,3}))?[._-](?<track>[12])$/d,
];

/**
 * Illumina's flow cell ids, by their endings: HiSeq, NovaSeq 6000 and NextSeq 500; NovaSeq X; NextSeq 2000; MiSeq.
 * A or B before one is the side of the instrument. A laboratory's own number must never pass for one.
 */
const ILLUMINA_FLOW_CELL =
  '[AB]?(?:[A-Z\\d]{5}(?:A[CDFLMN]|B[BCG]|CC|D[MRS])X[A-Z\\d]|2[A-Z\\d]{5}LT\\d|A[A-Z\\d]{6}(?:M5|HV))|0{9}-[A-Z\\d]{5}';
const MGI_FLOW_CELL = '(?:[VEF]|CL|F[PT])\\d{9}';
/** A sample's name that goes on with a flow cell, and perhaps with its lane on either side of that. */
const WITH_FLOW_CELL = new RegExp(
  `^(?<sample>.+?)(?:[._-]L(?<laneBefore>\\d{1,3}))?[._-](?:(?<illumina>${ILLUMINA_FLOW_CELL})` +
    `(?:[._-](?:[Ll]ane_?)?(?<laneAfter>[1-8]))?|(?<mgi>${MGI_FLOW_CELL}))$`,
);

/** One library on two flow cells is one sample. */
function withoutFlowCell(name: FastqName): FastqName {
  const { sample, laneBefore, laneAfter, illumina, mgi } = WITH_FLOW_CELL.exec(name.sample)?.groups ?? {};
  const lane = name.lane ?? (Number(laneBefore ?? laneAfter) || null);
  // MGI's ids look like many a laboratory's numbers, so only a lane vouches for one.
  const flowCell = illumina ?? (lane === null ? undefined : mgi);
  // A number between the flow cell and the lane is something else, which may tell two people apart.
  const hasOtherNumber = laneAfter !== undefined && (name.lane !== null || laneBefore !== undefined);
  return sample && flowCell && !hasOtherNumber ? { ...name, sample, lane, flowCell } : name;
}

export function isFastqName(fileName: string): boolean {
  return EXTENSION.test(fileName);
}

/** The upload takes only compressed reads. */
export function isUploadableName(fileName: string): boolean {
  return isFastqName(fileName) && /\.gz$/i.test(fileName);
}

function toTrack(text: string): Track | null {
  const track = `${/^i/i.test(text) ? 'I' : 'R'}${text.at(-1)}`;
  return /^[RI][12]$/.test(track) ? (track as Track) : null;
}

export function parseFastqName(fileName: string): FastqName {
  const stem = fileName.normalize('NFC').replace(EXTENSION, '').replace(PROCESSING_SUFFIX, '');
  for (const convention of CONVENTIONS) {
    const match = convention.exec(stem);
    const trackSpan = match?.indices?.groups?.track;
    if (!match?.groups || !trackSpan) continue;
    const { sample, lane, track = '', library, flowCell, barcode } = match.groups;
    return withoutFlowCell({
      sample: sample ?? [flowCell, barcode].filter(Boolean).join('_'),
      lane: lane ? Number(lane) : null,
      track: toTrack(track),
      readSet: `${stem.slice(0, trackSpan[0])}*${stem.slice(trackSpan[1])}`,
      library: library ?? null,
      flowCell: flowCell ?? null,
      barcode: barcode ?? null,
    });
  }
  return {
    sample: stem,
    lane: null,
    track: 'R1',
    readSet: stem,
    library: null,
    flowCell: null,
    barcode: null,
  };
}

/** Calls or alignments, which come by import and not by the plain upload. */
export function isImportableName(fileName: string): boolean {
  return IMPORT_EXTENSION.test(fileName);
}

export function isAlignmentName(fileName: string): boolean {
  return /\.(bam|cram)$/i.test(fileName);
}

/** `S1.g.vcf.gz` gives `S1`. */
export function importStem(fileName: string): string {
  return fileName.normalize('NFC').replace(IMPORT_EXTENSION, '');
}
