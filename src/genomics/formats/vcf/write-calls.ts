import { plainText } from '../../../core/format/plain-text.js';
import { type Call, type CallerEvidence, type PairValues } from '../../../core/variants/variant.js';
import { FIXED_COLUMNS } from './columns.js';
import { formatKindFields, KIND_DEFINITIONS, readKindFields } from './kind-fields.js';
import { escapeOrigin, ORIGIN_DEFINITION } from './lift-fields.js';
import {
  decodeValue,
  encodeValue,
  infoValue,
  numberOrNull,
  splitAt,
  type SampleFields,
  type VcfRecord,
} from './record.js';

export interface CallsHeaderOptions {
  sample: string;
  contigs: readonly { name: string; length: number | null }[];
  /** Each FILTER name that the calls may have, with its meaning. */
  filters?: Record<string, string>;
  /** Further `##` lines, such as the definitions of the INFO fields that are passed to `formatCall`. */
  lines?: readonly string[];
}

const DEFINITIONS = [
  '##INFO=<ID=END,Number=1,Type=Integer,Description="Last base of a symbolic allele">',
  ...KIND_DEFINITIONS,
  '##INFO=<ID=CALLERS,Number=.,Type=String,Description="The callers that made this call">',
  '##INFO=<ID=EVIDENCE,Number=.,Type=String,Description="What each caller saw: caller|QUAL|depth|allele depth|allele balance">',
  '##INFO=<ID=FLAGS,Number=.,Type=String,Description="Reasons to look at this call with care">',
  ORIGIN_DEFINITION,
  '##INFO=<ID=ORIGIN,Number=1,Type=String,Description="By the matched normal: somatic, germline, loh, shared or unknown">',
  '##INFO=<ID=NORMAL_DP,Number=1,Type=Integer,Description="Read depth in the matched normal">',
  '##INFO=<ID=NORMAL_AD,Number=1,Type=Integer,Description="Reads with the allele in the matched normal">',
  '##INFO=<ID=NORMAL_AF,Number=1,Type=Float,Description="Allele balance in the matched normal">',
  '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
  '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Read depth">',
  '##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads without and with the allele">',
  '##FORMAT=<ID=AF,Number=A,Type=Float,Description="Allele balance">',
  '##FORMAT=<ID=HZ,Number=1,Type=String,Description="Zygosity: het, hom, hemi, heteroplasmic or homoplasmic">',
  '##FORMAT=<ID=PS,Number=1,Type=Integer,Description="Phase set">',
  '##FORMAT=<ID=HAP,Number=1,Type=String,Description="Calls that share this value lie on one haplotype">',
];

const GENOTYPES: Record<string, string | undefined> = { hom: '1/1', homoplasmic: '1/1', hemi: '1' };

const quoted = (text: string) => `"${plainText(text).replace(/["\\]/g, '\\$&')}"`;

/** The header of Varya's own calls, ending in a line feed. */
export function callsHeader({ sample, contigs, filters = {}, lines = [] }: CallsHeaderOptions): string {
  return [
    '##fileformat=VCFv4.2',
    '##source=Varya',
    ...contigs.map(
      ({ name, length }) => `##contig=<ID=${name}${length === null ? '' : `,length=${length}`}>`,
    ),
    ...Object.entries({ PASS: 'All filters passed', ...filters }).map(
      ([name, meaning]) => `##FILTER=<ID=${name},Description=${quoted(meaning)}>`,
    ),
    ...DEFINITIONS,
    ...lines.map(plainText),
    `#${[...FIXED_COLUMNS, 'FORMAT', plainText(sample).trim() || 'SAMPLE'].join('\t')}\n`,
  ].join('\n');
}

const formatTerms = (terms: string) => terms.split('&').map(encodeValue).join(',');
const parseTerms = (list: string | undefined) =>
  list ? splitAt(list, ',').map(decodeValue).join('&') : null;

function formatEvidence({ caller, qual, read_depth, allele_depth, ab }: CallerEvidence): string {
  return `${encodeValue(caller)}|${qual ?? '.'}|${read_depth ?? '.'}|${allele_depth ?? '.'}|${ab ?? '.'}`;
}

function parseEvidence(text: string): CallerEvidence {
  const [caller = '', qual, depth, alleleDepth, balance] = splitAt(text, '|');
  return {
    caller: decodeValue(caller),
    qual: numberOrNull(qual),
    read_depth: numberOrNull(depth),
    allele_depth: numberOrNull(alleleDepth),
    ab: numberOrNull(balance),
  };
}

/** A phase that ends in `<phase set>:<1 or 2>` is also written the standard way, for other programs. */
function formatSample({ hz, phase, read_depth: depth, allele_depth: reads, ab }: Call): string {
  const others = depth === null || reads === null ? '.' : Math.max(0, depth - reads);
  const values = `${depth ?? '.'}:${reads === null ? '.' : `${others},${reads}`}:${ab ?? '.'}:${hz ?? '.'}`;
  const unphased = GENOTYPES[hz ?? ''] ?? '0/1';
  if (phase === null) return `GT:DP:AD:AF:HZ\t${unphased}:${values}`;
  const [, set = '.', copy] = (hz === 'het' && /(?:^|:)(\d{1,9}):([12])$/.exec(phase)) || [];
  const genotype = copy ? (copy === '1' ? '1|0' : '0|1') : unphased;
  return `GT:DP:AD:AF:HZ:PS:HAP\t${genotype}:${values}:${set}:${encodeValue(phase)}`;
}

function formatPair({ somatic_status, normal_depth, normal_allele_depth, normal_ab }: Call): string[] {
  if (!somatic_status) return [];
  const values = {
    ORIGIN: somatic_status,
    NORMAL_DP: normal_depth,
    NORMAL_AD: normal_allele_depth,
    NORMAL_AF: normal_ab,
  };
  return Object.entries(values).flatMap(([id, value]) => (value == null ? [] : `${id}=${value}`));
}

function readPair(record: VcfRecord): PairValues | undefined {
  const status = infoValue(record, 'ORIGIN');
  if (status === undefined) return undefined;
  return {
    somatic_status: status,
    normal_depth: numberOrNull(infoValue(record, 'NORMAL_DP')),
    normal_allele_depth: numberOrNull(infoValue(record, 'NORMAL_AD')),
    normal_ab: numberOrNull(infoValue(record, 'NORMAL_AF')),
  };
}

/** One line, ending in a line feed. `info` is further INFO fields, already encoded, such as `ANN=...`. */
export function formatCall(call: Call, extra: { id?: string | null; info?: string } = {}): string {
  const info: string[] = [];
  if (call.end != null) info.push(`END=${call.end}`);
  info.push(...formatKindFields(call), ...formatPair(call));
  if (call.callers) info.push(`CALLERS=${formatTerms(call.callers)}`);
  if (call.evidence.length > 0) info.push(`EVIDENCE=${call.evidence.map(formatEvidence).join(',')}`);
  if (call.flags) info.push(`FLAGS=${formatTerms(call.flags)}`);
  if (call.lifted_from) info.push(`LIFTED_FROM=${escapeOrigin(call.lifted_from)}`);
  if (extra.info) info.push(extra.info);
  const site = `${call.chrom}\t${call.pos}\t${extra.id ?? '.'}\t${call.ref}\t${call.alt}\t${call.qual ?? '.'}`;
  return `${site}\t${call.filter?.replaceAll('&', ';') ?? '.'}\t${info.join(';') || '.'}\t${formatSample(call)}\n`;
}

/** What `formatCall` wrote beyond the standard fields. */
export function ownFields(record: VcfRecord, field: SampleFields | null, altIndex: number): Partial<Call> {
  const phase = field?.('HAP');
  return {
    ...readKindFields(record, altIndex),
    ...readPair(record),
    read_depth: numberOrNull(field?.('DP')),
    ab: numberOrNull(splitAt(field?.('AF') ?? '', ',')[altIndex]),
    hz: field?.('HZ') ?? null,
    phase: phase === undefined ? null : decodeValue(phase),
    callers: parseTerms(infoValue(record, 'CALLERS')),
    flags: parseTerms(infoValue(record, 'FLAGS')),
    evidence: infoValue(record, 'EVIDENCE')?.split(',').map(parseEvidence) ?? [],
  };
}
