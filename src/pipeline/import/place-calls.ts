import { InputError } from '../../core/errors.js';
import type { Message } from '../../core/i18n/translate.js';
import { canonicalContig, withFlag, type Call } from '../../core/variants/variant.js';
import type { FileSource } from '../../genomics/decoding/bytes.js';
import { buildOfContigs, chromosomeLength } from '../../genomics/formats/build.js';
import { mateOf, missingMates, withMateContig } from '../../genomics/formats/vcf/breakends.js';
import { BuildProof } from '../../genomics/formats/vcf/build-proof.js';
import { type CallOptions, chooseColumn } from '../../genomics/formats/vcf/calls.js';
import { detectBuild, type VcfHeader, metaValues } from '../../genomics/formats/vcf/header.js';
import { ImportReader, type ImportedCall } from '../../genomics/formats/vcf/imported-calls.js';
import {
  mitochondrionOf,
  statedMitochondrionLength,
  type Mitochondrion,
} from '../../genomics/formats/vcf/mitochondrion.js';
import { openVcf, type Vcf } from '../../genomics/formats/vcf/reader.js';
import type { VcfRecord } from '../../genomics/formats/vcf/record.js';
import type { Genome } from '../../genomics/genome.js';
import type { Lifter } from '../../genomics/lift/lifter.js';
import { onReferenceBuild, type PlacedVcf } from '../../genomics/lift/vcf.js';
import type { Side } from '../../genomics/lift/which-build.js';
import { matchesGenome } from '../../genomics/normalise.js';
import { moveToRcrs } from './hg19-mitochondrion.js';
import { columnOf, isWorthParting, type Parting } from './joint-vcf.js';

export interface CallLifting {
  lifter: Lifter;
  /** The build of the file that this one came with, for one whose own cannot be told. */
  beside?: Side;
  onSide(side: Side): void;
  /** These two are given what a lifted file holds. `onCall` says whether the call has a place. */
  onRecord?(record: VcfRecord, file: string, column: number | null): void;
  onCall(call: Call, file: string, line: number): boolean;
  /** Whether `onRecord` learns anything from a record that the sample does not carry. */
  heeds?(record: VcfRecord): boolean;
}

export interface PlaceOptions extends CallOptions {
  warn(message: Message): void;
  /** Is given the names of the file's repeats, once it has been read. */
  onRepeats?(loci: Set<string>): void;
  /** With it, a file of the chain's other build is lifted. */
  lift?: CallLifting;
  /** With it, a file of many samples is read once for all of them. */
  parting?: Omit<Parting, 'isForAll'>;
}

export const REF_MISMATCH = 'ref_mismatch';

/** In another build three REF bases in four are wrong; in the right one, next to none. */
const MAX_MISMATCH_SHARE = 0.1;
/** Enough calls to judge by, without reading a whole genome's first. */
const EARLY_CHECK_CALLS = 1000;

function refuseOtherBuild(header: VcfHeader, genome: Genome, file: string): void {
  const stated = detectBuild(header);
  const build = buildOfContigs(genome.contigs);
  if (stated && build && stated !== build) throw new InputError('vcf:otherBuild', { file, stated, build });
}

const isChromosome = (name: string) =>
  chromosomeLength('GRCh38', name) !== undefined || canonicalContig(name) === 'MT';

function onOwnBuild(given: Vcf, file: string, options: PlaceOptions): Promise<Omit<PlacedVcf, 'close'>> {
  const { lift, parting } = options;
  const whole = () => onReferenceBuild(given, file, lift?.lifter, lift?.beside);
  const column = given.header.samples.indexOf(options.column ?? '');
  if (!parting || column < 0 || !isWorthParting(given.header, column)) return whole();
  return columnOf(whole, column, {
    ...parting,
    identity: [parting.identity, lift?.beside],
    isForAll: (record) => lift?.heeds?.(record) ?? false,
  });
}

/**
 * A sample's calls from anybody's VCF, with the genome's contig names and otherwise as the file spells them.
 * A file of another build is lifted if there is a chain, and else refused, by its header or by its REF bases.
 */
export async function* placeCalls(
  source: FileSource,
  genome: Genome,
  options: PlaceOptions,
): AsyncIterable<Call[]> {
  const file = source.name;
  const { lift } = options;
  const given = await openVcf(source);
  let vcf: Omit<PlacedVcf, 'close'> = given;
  let isLifted = false;
  const proof = new BuildProof();
  const unplaced = { contigs: new Set<string>(), calls: 0, line: 0 };
  const mismatched = { calls: 0, line: 0 };
  const breakends: Call[] = [];
  let total = 0;
  const checkBases = () => {
    if (mismatched.calls > MAX_MISMATCH_SHARE * total)
      throw new InputError('vcf:otherReference', { file, ...mismatched, total });
  };

  const mitochondrion = genome.contig('MT');
  const mitochondria = new Map<string, Mitochondrion>();

  function onOwnMitochondrion(call: Call, length: number): Call | undefined {
    let kind = mitochondria.get(call.chrom);
    if (!kind) {
      mitochondria.set(call.chrom, (kind = mitochondrionOf(vcf.header, call.chrom, genome)));
      if (kind === 'hg19') options.warn({ key: 'vcf:movedMitochondrion', params: { file } });
      if (kind === 'unsure') options.warn({ key: 'vcf:unsureMitochondrion', params: { file } });
    }
    if (kind === 'other') {
      const stated = String(statedMitochondrionLength(vcf.header) ?? '?');
      throw new InputError('vcf:otherMitochondrion', { file, stated, length: String(length) });
    }
    if (kind === 'hg19') return moveToRcrs(call, genome);
    return kind === 'unsure' ? withFlag(call, 'unsure_mitochondrion') : call;
  }

  function place(read: Call, line: number): Call | undefined {
    if (lift && isLifted && !lift.onCall(read, file, line)) return undefined;
    const contig = genome.contig(read.chrom);
    const call = contig && contig === mitochondrion ? onOwnMitochondrion(read, contig.length) : read;
    if (!call) return undefined;
    if (!contig) {
      // Decoys and alternate contigs differ between a build's editions; a missing chromosome is a wrong reference.
      if (isChromosome(call.chrom))
        throw new InputError('vcf:unknownContig', { file, line, contig: call.chrom });
      unplaced.contigs.add(call.chrom);
      unplaced.calls++;
      unplaced.line ||= line;
      return undefined;
    }
    call.chrom = contig.name;
    if (call.pos > contig.length) throw new InputError('vcf:pastEnd', { file, line, contig: contig.name });
    total++;
    const mateContig =
      call.alt.length > 1 && genome.contig(mateOf(call.alt)?.chrom.replace(/^chr/i, 'chr') ?? '');
    if (mateContig) breakends.push(Object.assign(call, { alt: withMateContig(call.alt, mateContig.name) }));
    if (matchesGenome(call, genome)) {
      proof.add(call);
      return call;
    }
    mismatched.calls++;
    mismatched.line ||= line;
    return withFlag(call, REF_MISMATCH);
  }

  try {
    vcf = await onOwnBuild(given, file, options);
    if (vcf.side) lift?.onSide(vcf.side);
    // Now, or earlier by `varya annotate`.
    isLifted = metaValues(vcf.header, 'liftedFrom').length > 0;
    refuseOtherBuild(vcf.header, genome, file);
    const column = chooseColumn(vcf.header, file, options.column);
    const reader = new ImportReader(vcf.header, file, { column: options.column });
    const placed = (calls: ImportedCall[]) =>
      calls.map(({ call, line }) => place(call, line)).filter((call) => call !== undefined);
    for await (const records of vcf.records) {
      if (isLifted) for (const record of records) lift?.onRecord?.(record, file, column);
      const calls: ImportedCall[] = [];
      for (const record of records) calls.push(...reader.read(record));
      yield placed(calls);
      if (total >= EARLY_CHECK_CALLS) checkBases();
    }
    yield placed(reader.rest());
    options.onRepeats?.(reader.repeats.loci);
    yield missingMates(breakends, ({ chrom, pos }) => genome.bases(chrom, pos - 1, pos));
  } finally {
    await given.close();
  }
  checkBases();
  if (!vcf.side) for (const message of proof.judge(vcf.header, file, genome)) options.warn(message);
  const [contig] = unplaced.contigs;
  if (contig !== undefined && unplaced.calls > total)
    throw new InputError('vcf:unknownContig', { file, line: unplaced.line, contig });
  if (contig !== undefined)
    options.warn({ key: 'vcf:unplaced', params: { file, calls: unplaced.calls, contig } });
  if (mismatched.calls > 0) options.warn({ key: 'vcf:mismatched', params: { file, ...mismatched } });
}
