import { mkdirSync, mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256OfFile } from '../../src/core/node/checksum.js';
import type { AnalysisInput, AnalysisJob, InputFile, JobContext, JobPanel } from '../../src/pipeline/job.js';

export const inputFile = async (path: string): Promise<InputFile> => ({
  path,
  name: basename(path),
  sha256: await sha256OfFile(path),
});

export interface JobRecipe extends Partial<Pick<AnalysisJob, 'type' | 'profile' | 'threads' | 'normal'>> {
  fasta: string;
  bed: string;
  /** Makes it an amplicon analysis. */
  primers?: string;
  /** Each lane's files by track, or any other input. */
  reads: Record<string, string | undefined>[] | AnalysisInput;
  sample?: Partial<AnalysisJob['sample']>;
  panel?: Partial<JobPanel>;
}

async function fastqInput(lanes: Record<string, string | undefined>[]): Promise<AnalysisInput> {
  const readSets = lanes.map(async (tracks, index) => {
    const given = Object.entries(tracks).filter(([, path]) => path);
    const files = await Promise.all(given.map(async ([track, path]) => [track, await inputFile(path!)]));
    return { lane: index + 1, ...Object.fromEntries(files) };
  });
  return { kind: 'fastq', readSets: await Promise.all(readSets) };
}

/** A job as the server would write it, for driving the pipeline without one. */
export async function jobOf(recipe: JobRecipe): Promise<AnalysisJob> {
  const { fasta, bed, primers, reads, type = 'germ', profile = 'standard', threads = 1 } = recipe;
  const sha256 = await sha256OfFile(fasta);
  return {
    sample: { name: 'SYNTH', sex: 'unknown', isNoTemplateControl: false, ...recipe.sample },
    input: Array.isArray(reads) ? await fastqInput(reads) : reads,
    normal: recipe.normal,
    type,
    method: primers ? 'ampl' : 'zond',
    profile,
    threads,
    reference: {
      name: basename(fasta),
      assembly: `custom-${sha256.slice(0, 12)}`,
      fasta: { path: fasta, sha256 },
      sources: [],
    },
    panel: {
      name: basename(bed),
      targets: await inputFile(bed),
      primers: primers ? await inputFile(primers) : null,
      hotspots: null,
      genes: [],
      transcripts: [],
      callers: [],
      indexFiles: 0,
      minDepth: 20,
      preprocessing: { trim: true },
      qcThresholds: {},
      ...recipe.panel,
    },
  };
}

/** New result and scratch folders under `home`. `lines` collects the log. */
export function contextIn(
  home: string,
  signal = new AbortController().signal,
): JobContext & { lines: string[] } {
  mkdirSync(home, { recursive: true });
  const lines: string[] = [];
  return {
    home,
    resultFolder: mkdtempSync(join(home, 'result-')),
    scratchFolder: mkdtempSync(join(home, 'scratch-')),
    signal,
    lines,
    log: (line) => void lines.push(line),
    onStage: () => undefined,
  };
}
