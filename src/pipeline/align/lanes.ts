import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { TRACKS, type Track } from '../../core/analysis/kinds.js';
import { InputError } from '../../core/errors.js';
import type { FastqRecord } from '../../genomics/formats/fastq/records.js';
import { surveyFastq, type FastqSurvey } from '../../genomics/formats/fastq/survey.js';
import { readInStep, readInterleaved } from '../../genomics/formats/fastq/tracks.js';
import { ReadLayout } from '../../genomics/umi/layout.js';
import type { AnalysisJob, ReadSet } from '../job.js';

/** A read set whose files have been looked at. */
export interface Lane {
  files: ReadSet;
  survey: FastqSurvey;
  isPaired: boolean;
  layout: ReadLayout;
  readGroup: string;
  /** Counted as they are read; both mates count. */
  reads: number;
}

const tracksOf = (files: ReadSet): Track[] => TRACKS.filter((track) => files[track]);

async function checkTracks({ panel }: AnalysisJob, { files, layout }: Lane): Promise<void> {
  const file = files.R1.name;
  const indexFiles = [files.I1, files.I2].filter(Boolean).length;
  if (indexFiles < panel.indexFiles)
    throw new InputError('pipeline:tooFewIndexFiles', { file, needed: panel.indexFiles, given: indexFiles });
  await layout.check();
}

/** Finds what can be found without reading the files through, before any heavy work. */
export async function openLanes(job: AnalysisJob, readSets: ReadSet[]): Promise<Lane[]> {
  if (readSets.length === 0) throw new InputError('pipeline:noReads');
  const namesByContent = new Map<string, string>();
  const lanes: Lane[] = [];
  for (const [index, files] of readSets.entries()) {
    const surveys: FastqSurvey[] = [];
    for (const file of tracksOf(files).map((track) => files[track]!)) {
      const survey = await surveyFastq(file);
      surveys.push(survey);
      // An empty file is what a clean no-template control gives.
      if (survey.isEmpty && job.sample.isNoTemplateControl) continue;
      if (survey.isEmpty) throw new InputError('fastq:empty', { file: file.name });
      const twin = namesByContent.get(file.sha256);
      if (twin !== undefined) throw new InputError('fastq:sameContent', { file: twin, otherFile: file.name });
      namesByContent.set(file.sha256, file.name);
    }
    const survey = { ...surveys[0]!, isInterleaved: surveys.length === 1 && surveys[0]!.isInterleaved };
    // Two samples on one lane must not share a read group, or their files cannot be called together.
    const digest = createHash('sha256')
      .update(`${job.sample.name}\n${files.R1.sha256}\n${index}`)
      .digest('hex');
    const readGroup = `${digest.slice(0, 8)}.${files.lane ?? index + 1}`;
    const isPaired = Boolean(files.R2) || survey.isInterleaved;
    const layout = new ReadLayout(job.panel.preprocessing, files);
    lanes.push({ files, survey, isPaired, layout, readGroup, reads: 0 });
    if (!survey.isEmpty) await checkTracks(job, lanes.at(-1)!);
  }
  return lanes;
}

export async function bytesOfLanes(lanes: Lane[]): Promise<number> {
  let bytes = 0;
  for (const { R1, R2 } of lanes.map(({ files }) => files))
    for (const file of R2 ? [R1, R2] : [R1]) bytes += (await stat(file.path)).size;
  return bytes;
}

/**
 * The lane as one checked FASTQ stream, mates in turn. fastp is fed this and never the files: given mates that
 * do not match, it may hang, or drop reads and report success.
 */
export async function* laneFastq(lane: Lane): AsyncIterable<Buffer> {
  const { files, survey, isPaired, layout } = lane;
  const tracks: Track[] = survey.isInterleaved ? ['R1', 'R2'] : tracksOf(files);
  const batches = survey.isInterleaved
    ? readInterleaved(files.R1)
    : readInStep(tracks.map((track) => files[track]!));
  const format = (title: string, { bases, qualities }: FastqRecord) =>
    `@${title}\n${bases || 'N'}\n+\n${qualities || (survey.isPhred64 ? 'B' : '#')}\n`;
  for await (const batch of batches) {
    let text = '';
    batch[0]!.forEach((first, at) => {
      const recordOf = (track: Track) => batch[tracks.indexOf(track)]![at]!;
      const umi = layout.takeUmi(recordOf);
      // The aligner passes the comment on as a tag.
      const title = umi ? `${first.name} RX:Z:${umi}` : first.name;
      text += isPaired ? format(title, first) + format(title, batch[1]![at]!) : format(title, first);
      lane.reads += isPaired ? 2 : 1;
    });
    yield Buffer.from(text, 'latin1');
  }
}
