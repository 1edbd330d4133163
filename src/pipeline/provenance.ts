import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LiftRecord } from '../core/analysis/lift.js';
import type { ImportedScope } from '../core/findings/kind.js';
import { VERSION } from '../core/node/package.js';
import { RESULT_FILES, type AnalysisJob, type InputFile, type JobContext } from './job.js';
import { programVersion } from './programs/catalogue.js';
import type { Command, RunOptions } from './programs/run.js';

/** A job's context that notes every program run with it. */
export type RecordingContext = JobContext & Required<Pick<RunOptions, 'onCommand'>>;

/** All of `provenance.json`: what it takes to repeat an analysis. */
export interface Provenance {
  varya: string;
  started: string;
  finished: string;
  sample: AnalysisJob['sample'];
  /** The name of the matched normal whose reads were used. */
  normal?: string;
  settings: Pick<AnalysisJob, 'type' | 'method' | 'profile' | 'threads'> & {
    /** Large events were looked for in the reads. Absent for an imported VCF, and in results of releases that did not. */
    breakpoints?: true;
  };
  panel: Omit<AnalysisJob['panel'], 'targets' | 'primers' | 'hotspots'>;
  reference: AnalysisJob['reference'];
  inputs: { role: string; lane?: number | null; name: string; sha256: string }[];
  /** Only for VCFs. */
  imported?: ImportedScope;
  /** Only where a file was of another build. */
  lift?: LiftRecord;
  /** Each program that ran, with its version. */
  programs: Record<string, string | null>;
  /** Each pipe that ran, as its programs' argument lists. One that ran on every part of the targets stands once. */
  commands: (readonly Command[])[];
}

function listInputs({ input, panel }: AnalysisJob): Provenance['inputs'] {
  const list = (files: Record<string, InputFile | null | undefined>, lane?: number | null) =>
    Object.entries(files).flatMap(([role, file]) =>
      file ? [{ role, lane, name: file.name, sha256: file.sha256 }] : [],
    );
  const data =
    input.kind === 'fastq'
      ? input.readSets.flatMap(({ lane, ...tracks }) => list(tracks, lane))
      : [input.file, ...(input.kind === 'vcf' ? (input.further ?? []) : [])].flatMap((file) =>
          list({ [input.kind]: file }),
        );
  return [...data, ...list({ targets: panel.targets, primers: panel.primers, hotspots: panel.hotspots })];
}

/** `ran` gives what has been run with the context. */
export function recordCommands(outer: JobContext): {
  context: RecordingContext;
  ran(): Promise<Pick<Provenance, 'programs' | 'commands'>>;
} {
  const pipes = new Map<string, readonly Command[]>();
  const context: RecordingContext = {
    ...outer,
    log: (line) => outer.log(line),
    onStage: (stage) => outer.onStage(stage),
    onCommand: (pipe) => void pipes.set(JSON.stringify(pipe), pipe),
  };
  async function ran() {
    const commands = [...pipes.values()];
    const programs: Provenance['programs'] = {};
    // A path is a script that another program has just written, and has no version of its own.
    const names = new Set(commands.flat().map(([program]) => program));
    for (const name of [...names].filter((each) => !each.includes('/')))
      programs[name] = await programVersion(name, outer.signal);
    return { programs, commands };
  }
  return { context, ran };
}

/** `started` is given by an analysis that an earlier worker may have begun. */
type Found = Pick<Provenance, 'imported' | 'lift'> & { started?: string };

export function recordProvenance(
  job: AnalysisJob,
  outer: JobContext,
): { context: RecordingContext; writeProvenance(found?: Found): Promise<void> } {
  const ownStart = new Date().toISOString();
  const { context, ran } = recordCommands(outer);

  async function writeProvenance({ started = ownStart, ...found }: Found = {}): Promise<void> {
    const { sample, type, method, profile, threads, reference } = job;
    const { targets, primers, hotspots, ...panel } = job.panel;
    const { programs, commands } = await ran();
    const provenance: Provenance = {
      varya: VERSION,
      started,
      finished: new Date().toISOString(),
      sample,
      normal: job.normal?.name,
      settings: { type, method, profile, threads, breakpoints: job.input.kind === 'vcf' ? undefined : true },
      panel,
      reference,
      inputs: listInputs(job),
      ...found,
      programs,
      commands,
    };
    await writeFile(
      join(outer.resultFolder, RESULT_FILES.provenance),
      `${JSON.stringify(provenance, null, 2)}\n`,
    );
  }
  return { context, writeProvenance };
}
