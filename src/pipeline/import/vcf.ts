import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ImportedScope } from '../../core/findings/kind.js';
import { translate, type Message } from '../../core/i18n/translate.js';
import { ORIGIN_FILTERS } from '../../core/variants/origin.js';
import type { Call } from '../../core/variants/variant.js';
import { withOriginFilter } from '../../genomics/calling/origin.js';
import { infoValue, splitAt } from '../../genomics/formats/vcf/record.js';
import { callsHeader, formatCall } from '../../genomics/formats/vcf/write-calls.js';
import { openGenome, type Genome } from '../../genomics/genome.js';
import { normalise } from '../../genomics/normalise.js';
import { RESULT_FILES, type AnalysisJob, type JobContext } from '../job.js';
import type { Lifting } from '../lift/lifting.js';
import { runProgram, streamLines } from '../programs/run.js';
import { REF_MISMATCH } from './place-calls.js';
import { SampleFiles } from './sample-files.js';
import { separateSharedChanges } from './shared-changes.js';

const SORT_MEMORY = '256M';

async function* failInherited(batches: AsyncIterable<Call[]>): AsyncIterable<Call[]> {
  for await (const calls of batches) yield calls.map(withOriginFilter);
}

/** Gives the normalised calls' lines, and notes each FILTER name, since the header has to declare them all. */
async function* formatAll(
  batches: AsyncIterable<Call[]>,
  genome: Genome,
  filters: Set<string>,
): AsyncIterable<string> {
  for await (const calls of batches) {
    for (const call of calls) {
      call.filter &&= call.filter.replace(/[^\w.&+-]/g, '_').replace(/^&+|&+$|&+(?=&)/g, '') || null;
      for (const name of call.filter?.split('&') ?? []) filters.add(name);
    }
    yield calls
      .map((call) => formatCall(call.flags?.includes(REF_MISMATCH) ? call : normalise(call, genome)))
      .join('');
  }
}

/** Two spellings of one allele are one call once normalised. A passing one is kept rather than a filtered one. */
async function* withoutRepeats(sorted: AsyncIterable<string[]>): AsyncIterable<string> {
  const atPlace = new Map<string, string>();
  let place = '';
  for await (const lines of sorted) {
    const finished: string[] = [];
    for (const line of lines) {
      if (line.startsWith('#')) {
        finished.push(`${line}\n`);
        continue;
      }
      const [chrom, pos, , ref, alt, , filter, info = ''] = splitAt(line, '\t');
      if (`${chrom}:${pos}` !== place) {
        finished.push(...atPlace.values());
        atPlace.clear();
        place = `${chrom}:${pos}`;
      }
      const allele = `${ref}>${alt}:${infoValue({ info }, 'END')}`;
      if (filter === 'PASS' || !atPlace.has(allele)) atPlace.set(allele, `${line}\n`);
    }
    yield finished.join('');
  }
  yield [...atPlace.values()].join('');
}

/** Writes the result folder's calls and their index from the VCF that a job names. */
export async function importVcf(
  job: AnalysisJob,
  context: JobContext,
  lifting?: Lifting,
): Promise<ImportedScope> {
  const { input } = job;
  if (input.kind !== 'vcf') throw new TypeError('The job does not import a VCF');
  const { scratchFolder, signal } = context;
  const unsorted = join(scratchFolder, 'imported.txt');
  const filters = new Set<string>();
  const warn = (message: Message) => context.log(translate('en', message));
  const files = new SampleFiles(input, job.sample.name, { ...context, reference: job.reference });
  const genome = await openGenome(job.reference.fasta.path, context);
  try {
    const placed = files.calls(genome, warn, lifting);
    const calls = separateSharedChanges(job.type === 'somat' ? failInherited(placed) : placed, genome);
    await pipeline(
      formatAll(calls, genome, filters),
      createWriteStream(unsorted, { highWaterMark: 1 << 20 }),
      { signal },
    );
  } finally {
    genome.close();
  }

  filters.delete('PASS');
  async function* withHeader() {
    const meaningOf = (name: string) =>
      new Map(Object.entries(ORIGIN_FILTERS)).get(name) ?? 'As in the imported file';
    const meanings = Object.fromEntries([...filters].map((name) => [name, meaningOf(name)]));
    yield callsHeader({ sample: job.sample.name, contigs: genome.contigs, filters: meanings });
    yield* createReadStream(unsorted) as AsyncIterable<Buffer>;
  }
  const output = join(context.resultFolder, RESULT_FILES.calls);
  const sorted = streamLines(
    [['bcftools', 'sort', '-m', SORT_MEMORY, '-T', join(scratchFolder, 'sort'), '-']],
    {
      ...context,
      input: withHeader(),
    },
  );
  await runProgram(['bcftools', 'view', '--no-version', '-Oz', '-o', output], {
    ...context,
    input: withoutRepeats(sorted),
  });
  await runProgram(['bcftools', 'index', '-t', output], context);
  return files.scope;
}
