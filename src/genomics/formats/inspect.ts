import { basename } from 'node:path';
import type { Track } from '../../core/analysis/kinds.js';
import { InputError } from '../../core/errors.js';
import { isFastqName, parseFastqName } from '../../core/fastq/names.js';
import type { SampleSheet } from '../../core/fastq/sheet.js';
import type { Message } from '../../core/i18n/translate.js';
import { readBytes, type FileSource } from '../decoding/bytes.js';
import { firstLines } from '../decoding/rows.js';
import { parseQuery } from '../hgvs/parse.js';
import { countBases } from '../intervals.js';
import { namesRegions, readBed } from './bed.js';
import type { Build } from './build.js';
import { surveyFastq } from './fastq/survey.js';
import { readGeneList } from './gene-list.js';
import { readMutationTable } from './mutation-table.js';
import { namesParents, readPed } from './ped.js';
import { tryReadSampleSheet } from './sample-sheet.js';
import { readSampleTable } from './sample-table.js';
import { isVcfSign } from './vcf/columns.js';
import { EventCounter, type EventCounts } from './vcf/count-events.js';
import { detectBuild, detectCaller } from './vcf/header.js';
import { openVcf } from './vcf/reader.js';
import { isVariantAllele } from './vcf/record.js';

/** How Varya understands a file. */
export type Inspection = { warnings: Message[] } & (
  | { kind: 'fastq'; sample: string; lane: number | null; track: Track | null }
  | { kind: 'bed'; regions: number; bases: number; build: Build | null }
  | ({
      kind: 'vcf';
      build: Build | null;
      caller: string | null;
      samples: string[];
      records: number;
      alleles: number;
    } & EventCounts)
  | { kind: 'samples' | 'mutations' | 'genes'; rows: number }
  | { kind: 'ped'; rows: number; samples: number }
  | { kind: 'samplesheet'; format: SampleSheet['format']; rows: number; samples: number; run: string | null }
  | { kind: 'bam' | 'cram' }
);
export type FileKind = Inspection['kind'];

interface Kind {
  /** By the first lines, which are none in a binary file. */
  hasContent(lines: string[]): boolean;
  hasName(name: string): boolean;
  inspect(source: FileSource): Promise<Inspection>;
}

const FIRST_LINES = 50;
const GENE_SYMBOL = /^([A-Z][A-Z\d.@-]*(orf\d+)?|[a-z]+\d[a-z\d-]*|[A-Z][a-z]+\d[a-z\d-]*|HGNC:\d+)$/;

async function inspectFastq(source: FileSource): Promise<Inspection> {
  const { sample, lane, track } = parseFastqName(basename(source.name));
  const { isEmpty } = await surveyFastq(source);
  const warnings: Message[] = isEmpty
    ? [{ key: 'commands/inspect:noReads', params: { file: source.name } }]
    : [];
  return { kind: 'fastq', sample, lane, track, warnings };
}

async function inspectBed(source: FileSource): Promise<Inspection> {
  const { regions, build, warnings } = await readBed(source);
  return { kind: 'bed', regions: regions.length, bases: countBases(regions), build, warnings };
}

async function inspectVcf(source: FileSource): Promise<Inspection> {
  const { header, records: batches } = await openVcf(source);
  const events = new EventCounter(header, source.name);
  let records = 0;
  let alleles = 0;
  for await (const batch of batches) {
    records += batch.length;
    for (const record of batch) {
      alleles += record.alts.filter(isVariantAllele).length;
      events.add(record);
    }
  }
  const build = detectBuild(header);
  const caller = detectCaller(header);
  return {
    kind: 'vcf',
    build,
    caller,
    samples: header.samples,
    records,
    alleles,
    ...events.finish(),
    warnings: [],
  };
}

/** Undefined for a table that says nothing of patients: many kinds of table have a column of names. */
async function inspectSamples(source: FileSource): Promise<Inspection | undefined> {
  const { rows, ignored } = await readSampleTable(source).catch(() => ({ rows: [], ignored: [] }));
  if (namesParents(ignored) || namesRegions(ignored)) return undefined;
  if (!rows.some(({ values }) => Object.keys(values).length > 0)) return undefined;
  return { kind: 'samples', rows: rows.length, warnings: rows.flatMap(({ problems }) => problems) };
}

async function inspectMutations(source: FileSource): Promise<Inspection | undefined> {
  const { rows } = await readMutationTable(source).catch(() => ({ rows: [] }));
  if (!rows.some(({ name }) => parseQuery(name))) return undefined;
  return { kind: 'mutations', rows: rows.length, warnings: rows.flatMap(({ problems }) => problems) };
}

async function inspectSheet(source: FileSource): Promise<Inspection | undefined> {
  const sheet = await tryReadSampleSheet(source).catch((error: unknown) => {
    // What cannot be read as a small table may still be a large file of another kind.
    if (error instanceof InputError && /^(sample-sheet:|decoding:(extraCell|noHeader))/.test(error.key))
      throw error;
  });
  if (!sheet) return undefined;
  const { format, run, rows } = sheet;
  const samples = new Set(rows.map((row) => ('id' in row ? row.id : row.sample))).size;
  return { kind: 'samplesheet', format, run, rows: rows.length, samples, warnings: [] };
}

async function inspectPed(source: FileSource): Promise<Inspection> {
  const people = await readPed(source);
  const samples = new Set(people.map(({ name }) => name)).size;
  return { kind: 'ped', rows: people.length, samples, warnings: [] };
}

/** Any word could be a gene, so a list counts only if most of it is spelt as symbols are. */
async function inspectGenes(source: FileSource): Promise<Inspection | undefined> {
  const { genes, warnings } = await readGeneList(source).catch(() => ({ genes: [], warnings: [] }));
  const symbols = genes.filter(({ given }) => GENE_SYMBOL.test(given));
  return symbols.length > 0.8 * genes.length ? { kind: 'genes', rows: genes.length, warnings } : undefined;
}

/** The first whose content fits is taken; failing that, the first whose name does. */
const KINDS: Kind[] = [
  {
    hasContent: (lines) => lines.some(isVcfSign),
    hasName: (name) => /\.g?vcf(\.(txt|csv|tsv|xlsx))?(\.b?gz)?$/i.test(name),
    inspect: inspectVcf,
  },
  {
    hasContent: ([title = '', , plus = '']) => title.startsWith('@') && plus.startsWith('+'),
    hasName: isFastqName,
    inspect: inspectFastq,
  },
  {
    hasContent: () => false,
    hasName: (name) => /\.(bed|interval_list)(\.(gz|txt|csv|tsv|xlsx))?$/i.test(name),
    inspect: inspectBed,
  },
  {
    hasContent: () => false,
    hasName: (name) => /\.(ped|fam)(\.(gz|txt|csv|tsv|xlsx))?$/i.test(name),
    inspect: inspectPed,
  },
];

async function firstOf<Item>(items: AsyncIterable<Item>): Promise<Item | undefined> {
  for await (const item of items) return item;
  return undefined;
}

/** Tells a file's kind by its content, and else by its name, and reads it as Varya would. */
export async function inspectFile(source: FileSource): Promise<Inspection> {
  const signature = (await firstOf(readBytes(source)))?.toString('latin1', 0, 4);
  if (signature === 'BAM\x01' || signature === 'CRAM')
    return { kind: signature === 'CRAM' ? 'cram' : 'bam', warnings: [] };
  const lines = await firstLines(source, FIRST_LINES);
  const kind =
    KINDS.find(({ hasContent }) => hasContent(lines)) ?? KINDS.find(({ hasName }) => hasName(source.name));
  if (kind) return kind.inspect(source);
  const table =
    (await inspectSheet(source)) ?? (await inspectMutations(source)) ?? (await inspectSamples(source));
  if (table) return table;
  // Regions come in tables of any name, and only reading one tells.
  return inspectBed(source).catch(async (cause: unknown) => {
    const other = (await inspectPed(source).catch(() => undefined)) ?? (await inspectGenes(source));
    if (other) return other;
    const isOtherKind =
      cause instanceof InputError && /^(bed:(empty|badRow)|decoding:notText)$/.test(cause.key);
    throw isOtherKind
      ? new InputError('commands/inspect:unknownKind', { file: source.name }, { cause })
      : cause;
  });
}
