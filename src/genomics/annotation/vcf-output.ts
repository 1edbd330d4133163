import { extraColumns, sourceVersions, type Reference } from '../../core/analysis/reference.js';
import { plainText } from '../../core/format/plain-text.js';
import { VERSION } from '../../core/node/package.js';
import { COLUMN_KEYS, COLUMNS, type Column, type ColumnType } from '../../core/variants/columns.js';
import { canonicalContig, type Annotation } from '../../core/variants/variant.js';
import type { Effect } from '../consequences/effect.js';
import { buildOfContigs } from '../formats/build.js';
import type { VcfHeader } from '../formats/vcf/header.js';
import { FIXED_COLUMNS } from '../formats/vcf/columns.js';
import { formatRecord } from '../formats/vcf/record.js';
import type { Genome } from '../genome.js';
import { chromosomeAccession } from '../hgvs/nucleotide.js';
import type { AnnotatedAllele, AnnotatedRecord } from './annotate-vcf.js';

export type TranscriptChoice = 'main' | 'all';

/** The sixteen subfields of "Variant annotations in VCF format" (Cingolani et al., 2018), as snpEff writes them. */
const ANN_DEFINITION =
  '##INFO=<ID=ANN,Number=.,Type=String,Description="Functional annotations: ' +
  "'Allele | Annotation | Annotation_Impact | Gene_Name | Gene_ID | Feature_Type | Feature_ID | Transcript_BioType | " +
  'Rank | HGVS.c | HGVS.p | cDNA.pos / cDNA.length | CDS.pos / CDS.length | AA.pos / AA.length | Distance | ERRORS / WARNINGS / INFO\'">';

/** The prefix keeps Varya's fields apart from those that the input has. */
const INFO_PREFIX = 'VARYA_';
const INFO_TYPES: Record<ColumnType, string> = {
  flag: 'String',
  text: 'String',
  terms: 'String',
  integer: 'Integer',
  decimal: 'Float',
};

type InfoKey = keyof Annotation & keyof typeof COLUMNS;
type InfoValue = string | number | null | undefined;

/** Left to ANN, or too long to repeat on every line. */
const NOT_IN_INFO =
  /^(gene|genes|transcript|exon|intron|cdna|protein|func|impact|local|hgnc_id|hgvs_g|worst_impact|hpo|sv_length)$/;
const INFO_KEYS = COLUMN_KEYS.filter(
  (key) => COLUMNS[key].origin === 'annotation' && !NOT_IN_INFO.test(key) && key !== 'not_loaded',
) as InfoKey[];
/** Column → the start of its field. */
const FIELD_STARTS = new Map<string, string>(INFO_KEYS.map((key) => [key, `${INFO_PREFIX}${key}=`]));

const OWN_FIELD = new RegExp(`(^|;)(ANN|${INFO_PREFIX}\\w+)(=[^;]*)?(?=;|$)`, 'g');
const OWN_HEADER_LINE = new RegExp(`^##(varya\\w+=|INFO=<ID=(ANN|${INFO_PREFIX}\\w+),)`);

/** `=` stays, as in `p.Lys172=`: only the first in a field parts its key from its value. */
const escape = (text: string) =>
  /^[\w.&-]*$/.test(text) ? text : text.replace(/[%;,\s\p{Cc}]/gu, encodeURIComponent);
const formatValue = (value: InfoValue) => (typeof value === 'string' ? escape(value) : String(value ?? '.'));
const escapeSubfield = (text: string) =>
  /^[\w.-]*$/.test(text) ? text : escape(text).replaceAll('|', '%7C');

function eachFilled(row: Annotation, take: (key: InfoKey, start: string, value: InfoValue) => void): void {
  // Nearly all columns are null, and V8 walks an object's own keys far faster than it looks them up.
  for (const key in row) {
    const value = row[key as InfoKey];
    const start = value === null ? undefined : FIELD_STARTS.get(key);
    if (start !== undefined) take(key as InfoKey, start, value);
  }
}

function positions({ placed: { cds, length }, mrnaEdit }: Effect): string {
  if (!mrnaEdit || !cds || mrnaEdit.start < cds.start) return '||';
  const inCds = mrnaEdit.start - cds.start;
  const cdsLength = cds.end - cds.start;
  const residue = `${Math.floor(inCds / 3) + 1}/${Math.ceil(cdsLength / 3) - 1}`;
  return `${mrnaEdit.start + 1}/${length}|${inCds + 1}/${cdsLength}|${residue}`;
}

function annEntry(alt: string, effect: Effect, { annotated: { reach } }: AnnotatedAllele): string {
  const { columns, placed, isInside } = effect;
  const { gene, biotype, start, end } = placed.transcript;
  const [number, count] = columns.exon
    ? [columns.exon, placed.exons.length]
    : [columns.intron, placed.exons.length - 1];
  const names = `${escapeSubfield(gene.symbol)}|${gene.hgncId ?? gene.ensemblId ?? escapeSubfield(gene.symbol)}`;
  const feature = `transcript|${escapeSubfield(columns.transcript!)}|${escapeSubfield(biotype)}|${number ? `${number}/${count}` : ''}`;
  const distance = isInside ? '' : Math.max(0, start - reach!.end, reach!.start - end) + 1;
  const change = `${columns.cdna ?? ''}|${columns.protein ?? ''}|${positions(effect)}`;
  return `${alt}|${columns.func}|${columns.impact}|${names}|${feature}|${change}|${distance}|${columns.warnings ?? ''}`;
}

function contigLines(genome: Genome, firstChrom = ''): string[] {
  const spell = (name: string) => {
    if ((genome.contig(firstChrom)?.name ?? firstChrom) === firstChrom) return name;
    if (firstChrom.startsWith('NC_'))
      return chromosomeAccession(buildOfContigs(genome.contigs) ?? 'GRCh38', name) ?? name;
    return firstChrom.startsWith('chr')
      ? `chr${canonicalContig(name).replace(/^MT$/, 'M')}`
      : canonicalContig(name);
  };
  return genome.contigs.map(({ name, length }) => `##contig=<ID=${spell(name)},length=${length}>`);
}

/** Writes the input's records as they are, with ANN and a field for each source's column. Earlier ones are replaced. */
export class VcfOutput {
  private readonly extra: ReturnType<typeof extraColumns>;

  constructor(
    private readonly reference: Reference,
    private readonly transcripts: TranscriptChoice,
  ) {
    this.extra = extraColumns(reference);
  }

  /** An input that declares no contigs gets the genome's, spelt in the manner of `firstChrom`. */
  header({ lines, samples, contigs }: VcfHeader, genome: Genome, firstChrom?: string): string {
    const define = (name: string, { type }: Pick<Column, 'type'>) =>
      `##INFO=<ID=${INFO_PREFIX}${name},Number=A,Type=${INFO_TYPES[type]},Description="Varya's column ${name}">`;
    const kept = lines.filter((line) => !OWN_HEADER_LINE.test(line) && !line.startsWith('##fileformat='));
    return [
      lines.find((line) => line.startsWith('##fileformat=')) ?? '##fileformat=VCFv4.2',
      ...kept,
      ...(contigs.length > 0 ? [] : contigLines(genome, firstChrom)),
      `##varyaVersion=${VERSION}`,
      ...Object.entries(sourceVersions(this.reference)).map(
        ([name, version]) => `##varyaSource=${name} ${plainText(version)}`,
      ),
      ANN_DEFINITION,
      ...INFO_KEYS.map((key) => define(key, COLUMNS[key])),
      ...this.extra.map((column) => define(column.name, column)),
      `#${[...FIXED_COLUMNS, ...(samples.length > 0 ? ['FORMAT', ...samples] : [])].join('\t')}\n`,
    ].join('\n');
  }

  /** Without its line end. */
  line({ record, alleles }: AnnotatedRecord): string {
    const earlier = record.info === '.' ? '' : record.info;
    let info = /ANN|VARYA_/.test(earlier) ? earlier.replace(OWN_FIELD, '').replace(/^;/, '') : earlier;
    let entries = '';
    for (const allele of alleles)
      for (const entry of this.entries(record.alts[allele.altIndex]!, allele))
        entries += entries ? `,${entry}` : entry;
    if (entries) info += `${info && ';'}ANN=${entries}`;

    const valuesOf = (valueOf: (row: Annotation) => InfoValue) => {
      const values = record.alts.map(() => '.');
      for (const { altIndex, annotated } of alleles) values[altIndex] = formatValue(valueOf(annotated.row));
      return values.join(',');
    };
    const [only] = record.alts.length === 1 ? alleles : [];
    if (only)
      eachFilled(
        only.annotated.row,
        (_, start, value) => (info += (info && ';') + start + formatValue(value)),
      );
    else {
      const starts = new Map<InfoKey, string>();
      for (const { annotated } of alleles) eachFilled(annotated.row, (key, start) => starts.set(key, start));
      for (const [key, start] of starts) info += (info && ';') + start + valuesOf((row) => row[key]);
    }
    for (const { name } of this.extra)
      if (alleles.some(({ annotated }) => annotated.row.extra?.[name] !== null))
        info += `${info && ';'}${INFO_PREFIX}${name}=${valuesOf((row) => row.extra?.[name])}`;
    return formatRecord({ ...record, info: info || '.' });
  }

  private entries(alt: string, allele: AnnotatedAllele): string[] {
    const { effects, row } = allele.annotated;
    if (effects.length === 0)
      return row.func ? [`${alt}|${row.func}|${row.impact}|||intergenic_region||||||||||`] : [];
    return (this.transcripts === 'all' ? effects : effects.slice(0, 1)).map((effect) =>
      annEntry(alt, effect, allele),
    );
  }
}
