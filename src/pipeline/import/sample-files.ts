// The calls of all of a sample's VCFs, and what those files looked for.
import type { ImportedScope } from '../../core/findings/kind.js';
import type { Call } from '../../core/variants/variant.js';
import { columnBeside, defaultSample } from '../../genomics/formats/vcf/calls.js';
import { isOfEventCaller } from '../../genomics/formats/vcf/count-events.js';
import { readVcfHeader } from '../../genomics/formats/vcf/reader.js';
import type { Genome } from '../../genomics/genome.js';
import { type AnalysisInput, type AnalysisJob, type JobContext } from '../job.js';
import type { Lifting } from '../lift/lifting.js';
import { placeCalls, type PlaceOptions } from './place-calls.js';

const MAX_LOCI_NAMED = 120;

/** What callers write when they are told no name. */
const PLACEHOLDER_NAME = /^(sample1?|tumou?r|default|unknown)$/i;

/** `S1` and `s1_sorted` are one person's, and `S1` and `S12` are not. */
function areAlike(name: string, other: string): boolean {
  const [shorter = '', longer = ''] = [name, other]
    .map((each) => ` ${each.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')} `)
    .sort((a, b) => a.length - b.length);
  return longer.includes(shorter);
}

export class SampleFiles {
  /** Whole once the calls have been read. */
  readonly scope: ImportedScope = {
    has_event_caller: false,
    repeat_count: 0,
    repeat_loci: [],
    other_names: [],
  };

  constructor(
    private readonly input: Extract<AnalysisInput, { kind: 'vcf' }>,
    private readonly sampleName: string,
    private readonly setting: Pick<AnalysisJob, 'reference'> & Pick<JobContext, 'home' | 'signal'>,
  ) {}

  async *calls(genome: Genome, log: PlaceOptions['warn'], lifting?: Lifting): AsyncIterable<Call[]> {
    const { scope, input } = this;
    const { reference, home, signal } = this.setting;
    const lift = lifting?.ofCalls();
    const warn: typeof log = (message) => {
      if (message.key === 'lift:vcf.unproven') scope.is_build_unproven = true;
      log(message);
    };
    const loci = new Set<string>();
    const onRepeats = (own: Set<string>) => own.forEach((name) => loci.add(name));
    let firstName: string | undefined;
    for (const file of [input.file, ...(input.further ?? [])]) {
      const header = await readVcfHeader(file);
      const isFirst = file === input.file;
      const column = isFirst ? input.column : columnBeside(header, file.name, firstName);
      if (isFirst) firstName = column ?? defaultSample(header);
      else if (column) this.compareNames(file.name, column, firstName);
      // A header of small variants may declare alleles that its caller never writes.
      scope.has_event_caller ||= !isFirst && isOfEventCaller(header);
      const parting = { home, signal, identity: [file.sha256, file.name, reference] };
      yield* placeCalls(file, genome, { column, warn, onRepeats, lift, parting });
    }
    scope.repeat_count = loci.size;
    scope.repeat_loci = loci.size > MAX_LOCI_NAMED ? [] : [...loci].sort();
  }

  private compareNames(file: string, name: string, firstName = this.sampleName): void {
    if (!PLACEHOLDER_NAME.test(name) && ![firstName, this.sampleName].some((own) => areAlike(name, own)))
      this.scope.other_names.push({ file, name, expected: firstName });
  }
}
