// The loci at which a repeat causes disease: STRchive's JSON, or a table with the same facts.
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { InputError } from '../../../core/errors.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { readBytes, type FileSource } from '../../decoding/bytes.js';
import { parseDecimal } from '../../decoding/numbers.js';
import { firstLines } from '../../decoding/rows.js';
import { readTable } from '../../decoding/table.js';
import type { Span } from '../../genes/transcript.js';

/** In units, both ends included. */
export interface UnitRange {
  min: number;
  max: number;
}

export interface RepeatLocus {
  id: string;
  gene: string;
  contig: string;
  /** `own` is on whatever assembly the table was registered for. */
  places: Partial<Record<'GRCh38' | 'GRCh37' | 'own', Span>>;
  referenceMotifs: string[];
  pathogenicMotifs: string[];
  normal?: UnitRange;
  intermediate?: UnitRange;
  pathogenic?: UnitRange;
  inheritance: string[];
  disease: string;
  /** The link to the disease is disputed or refuted. */
  isDisputed: boolean;
}

/** The second names are STRchive's own. */
const HEADINGS = {
  id: ['id'],
  gene: ['gene'],
  chrom: ['chrom'],
  start: ['start'],
  end: ['end'],
  start38: ['start_grch38', 'start_hg38'],
  end38: ['end_grch38', 'stop_hg38'],
  start37: ['start_grch37', 'start_hg19'],
  end37: ['end_grch37', 'stop_hg19'],
  referenceMotif: ['reference_motif', 'reference_motif_reference_orientation'],
  pathogenicMotif: ['pathogenic_motif', 'pathogenic_motif_reference_orientation'],
  benign_min: ['benign_min'],
  benign_max: ['benign_max'],
  intermediate_min: ['intermediate_min'],
  intermediate_max: ['intermediate_max'],
  pathogenic_min: ['pathogenic_min'],
  pathogenic_max: ['pathogenic_max'],
  inheritance: ['inheritance'],
  evidence: ['evidence'],
  disease: ['disease'],
} as const;
type Field = keyof typeof HEADINGS;
type Entry = { line: number; values: Partial<Record<Field, string>> };

async function entriesOf(file: FileSource): Promise<Entry[]> {
  const [first = ''] = await firstLines(file, 1);
  if (!first.trimStart().startsWith('['))
    return (await readTable(file, { headings: HEADINGS, required: ['gene', 'chrom', 'pathogenic_min'] }))
      .rows;
  const json = await text(readBytes(file));
  try {
    return z
      .array(z.record(z.string(), z.unknown()))
      .parse(JSON.parse(json))
      .map((locus, at) => {
        const valueOf = (names: readonly string[]) => names.flatMap((name) => locus[name] ?? []).join();
        const values = Object.entries(HEADINGS).map(([field, names]) => [field, valueOf(names) || undefined]);
        return { line: at + 1, values: Object.fromEntries(values) as Entry['values'] };
      });
  } catch (cause) {
    throw new InputError('annotation:source.wrongKind', { file: file.name, kind: 'repeats' }, { cause });
  }
}

function locusOf({ line, values }: Entry, file: string): RepeatLocus {
  const refuse = (field: Field): never => {
    const value = values[field]?.slice(0, 40) ?? '';
    throw new InputError('annotation:source.badRepeat', { file, line, field: HEADINGS[field][0], value });
  };
  const number = (field: Field) => {
    const written = values[field];
    return written === undefined ? undefined : (parseDecimal(written) ?? refuse(field));
  };
  const span = (from: Field, to: Field): Span | undefined => {
    const start = number(from);
    return start === undefined ? undefined : { start, end: number(to) ?? refuse(to) };
  };
  const range = (name: 'benign' | 'intermediate' | 'pathogenic'): UnitRange | undefined => {
    const min = number(`${name}_min`);
    const max = number(`${name}_max`) ?? min;
    return max === undefined ? undefined : { min: min ?? (name === 'benign' ? 0 : max), max };
  };
  const list = (field: Field) => values[field]?.toUpperCase().split(/\s*[,;]\s*/) ?? [];
  const motifs = (field: Field) =>
    list(field).every((each) => /^[A-Z]+$/.test(each)) ? list(field) : refuse(field);

  const gene = values.gene ?? refuse('gene');
  const referenceMotifs = motifs('referenceMotif');
  const pathogenicMotifs = values.pathogenicMotif ? motifs('pathogenicMotif') : referenceMotifs;
  if (pathogenicMotifs.length === 0) refuse('pathogenicMotif');
  if (!(values.start ?? values.start38 ?? values.start37)) refuse('start');
  return {
    id: values.id ?? gene,
    gene,
    contig: canonicalContig(values.chrom ?? refuse('chrom')),
    places: { GRCh38: span('start38', 'end38'), GRCh37: span('start37', 'end37'), own: span('start', 'end') },
    referenceMotifs,
    pathogenicMotifs,
    normal: range('benign'),
    intermediate: range('intermediate'),
    pathogenic: range('pathogenic'),
    inheritance: list('inheritance'),
    disease: values.disease ?? '',
    isDisputed: /disputed|refuted/i.test(values.evidence ?? ''),
  };
}

export async function readRepeatLoci(files: FileSource[]): Promise<RepeatLocus[]> {
  const loci: RepeatLocus[] = [];
  for (const file of files) {
    const entries = await entriesOf(file);
    if (entries.length === 0)
      throw new InputError('annotation:source.wrongKind', { file: file.name, kind: 'repeats' });
    loci.push(...entries.map((entry) => locusOf(entry, file.name)));
  }
  return loci;
}
