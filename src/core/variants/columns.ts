import type { SourceKind } from '../analysis/reference.js';

/** From least to most severe, which is how they compare and sort. */
export const IMPACTS = ['UNKNOWN', 'MODIFIER', 'LOW', 'MODERATE', 'HIGH'] as const;
export type Impact = (typeof IMPACTS)[number];

export const ZYGOSITIES = ['het', 'hom', 'hemi', 'heteroplasmic', 'homoplasmic'] as const;
export type Zygosity = (typeof ZYGOSITIES)[number];

/** `terms` is text that holds several values, joined by `&` (ClinVar's own `/` and `|` also part them). */
export type ColumnType = 'text' | 'terms' | 'integer' | 'decimal';

export interface Column {
  type: ColumnType;
  /** `call` and `annotation` columns are stored with the result; `decision` and `cohort` ones are joined in. */
  origin: 'call' | 'annotation' | 'decision' | 'cohort';
  /** Null means absent from this source, unless the row's `not_loaded` names it. With no source, null is unknown. */
  source?: SourceKind;
  /** A frequency: a variant that is absent from the source counts as rare. */
  absentIsZero?: true;
  /** The values of an ordered scale, lowest first. */
  scale?: readonly string[];
  /** In a table until a person chooses otherwise. */
  shown?: true;
}

/** Every column of a variant. The Parquet schema, the TSV, the filter language and all tables derive from it. */
export const COLUMNS = {
  chrom: { type: 'text', origin: 'call', shown: true },
  /** 1-based, as in VCF. */
  pos: { type: 'integer', origin: 'call', shown: true },
  ref: { type: 'text', origin: 'call', shown: true },
  alt: { type: 'text', origin: 'call', shown: true },
  /** The last base of a symbolic allele such as `<DEL>`; null for all others. */
  end: { type: 'integer', origin: 'call' },
  gene: { type: 'text', origin: 'annotation', source: 'genes', shown: true },
  transcript: { type: 'text', origin: 'annotation', source: 'genes' },
  exon: { type: 'text', origin: 'annotation', source: 'genes', shown: true },
  cdna: { type: 'text', origin: 'annotation', source: 'genes', shown: true },
  protein: { type: 'text', origin: 'annotation', source: 'genes', shown: true },
  func: { type: 'terms', origin: 'annotation', source: 'genes', shown: true },
  impact: { type: 'text', origin: 'annotation', source: 'genes', scale: IMPACTS, shown: true },
  local: { type: 'text', origin: 'annotation', source: 'genes' },
  read_depth: { type: 'integer', origin: 'call', shown: true },
  allele_depth: { type: 'integer', origin: 'call', shown: true },
  ab: { type: 'decimal', origin: 'call', shown: true },
  /** Zygosity. Tables show it together with `filter`. */
  hz: { type: 'text', origin: 'call', shown: true },
  filter: { type: 'terms', origin: 'call' },
  flags: { type: 'terms', origin: 'call' },
  qual: { type: 'decimal', origin: 'call' },
  callers: { type: 'terms', origin: 'call' },
  /** Calls that share a value lie on one haplotype. */
  phase: { type: 'text', origin: 'call' },
  clinvar_CLNSIG: { type: 'terms', origin: 'annotation', source: 'clinvar', shown: true },
  gnomad_g_max: {
    type: 'decimal',
    origin: 'annotation',
    source: 'gnomad_genomes',
    absentIsZero: true,
    shown: true,
  },
  dbsnp: { type: 'terms', origin: 'annotation', source: 'dbsnp' },
  /** The sources that were not installed, or not for this place. Their columns are unknown here, not absent. */
  not_loaded: { type: 'terms', origin: 'annotation' },
} as const satisfies Record<string, Column>;

export type ColumnKey = keyof typeof COLUMNS;
export const COLUMN_KEYS = Object.keys(COLUMNS) as ColumnKey[];

type ValueOf<Key extends ColumnKey> = (typeof COLUMNS)[Key]['type'] extends 'integer' | 'decimal'
  ? number
  : string;

type KeysFrom<Origin> = {
  [Key in ColumnKey]: (typeof COLUMNS)[Key]['origin'] extends Origin ? Key : never;
}[ColumnKey];

/** The columns of one origin, each null when it has no value. */
export type ColumnValues<Origin extends Column['origin']> = {
  [Key in KeysFrom<Origin>]: ValueOf<Key> | null;
};
