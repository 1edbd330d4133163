import type { FileSource } from '../../decoding/lines.js';
import { readRows } from '../../decoding/rows.js';
import { buildNamedIn, type Build } from '../../formats/build.js';
import type { GeneFacts } from './gene-facts.js';
import { placesIn, wrongLayout, type TableLayout } from './published-table.js';

/** As CIViC gives it: `start` is 1-based, and an indel has no anchor base. */
export interface CivicPlace {
  build: Build | null;
  chrom: string;
  start: number;
  ref: string;
  alt: string;
}

export interface CivicVariant {
  name: string;
  /** A class of changes, such as `Exon 19 Deletion`. Whether a variant is of it, a person judges. */
  isCategory: boolean;
  /** The protein changes that its name stands for, as `foldChange` spells them. */
  changes: string[];
  /** HGVS names, with no version on a transcript. */
  descriptions: string[];
  clinvarIds: string[];
  rsIds: string[];
  place: CivicPlace | null;
  /** Each is `level: type, significance, disease (therapies)`. */
  evidence: string[];
}

const EVIDENCE = {
  title: 'CIViC',
  headings: {
    profile: ['molecular_profile'],
    profileId: ['molecular_profile_id'],
    level: ['evidence_level'],
    type: ['evidence_type'],
    direction: ['evidence_direction'],
    significance: ['significance'],
    disease: ['disease'],
    therapies: ['therapies'],
    status: ['evidence_status'],
  },
  required: ['profileId', 'level', 'direction'],
} as const;

const VARIANTS = {
  title: 'CIViC',
  headings: {
    profileId: ['single_variant_molecular_profile_id'],
    gene: ['gene', 'feature_name'],
    ncbi: ['entrez_id'],
    variant: ['variant'],
    hgvs: ['hgvs_descriptions'],
    aliases: ['variant_aliases'],
    clinvarIds: ['clinvar_ids'],
    build: ['reference_build'],
    chrom: ['chromosome'],
    start: ['start'],
    ref: ['reference_bases'],
    alt: ['variant_bases'],
  },
  required: ['profileId', 'gene', 'variant'],
} as const;

type VariantCell = (field: keyof typeof VARIANTS.headings) => string;

/** What a small variant can be an instance of, and what it cannot. */
const CATEGORY =
  /mutat|alteration|loss|function|exon|del|ins|dup|ITD|truncat|frame.?shift|splic|inactiv|domain|non-/i;
const NO_SEQUENCE_CHANGE = /express|methylat|phosphorylat|amplif|fusion|rearrange|heterozygosity/i;

/** One spelling of a protein change: `V600E`, `R213*`, `E23FS`, `W557_K558DEL`. */
export function foldChange(name: string): string {
  return name
    .toUpperCase()
    .replace(/^([A-Z]\d+)[A-Z]?FS.*/, '$1FS')
    .replace(/(\d)(DEL|DUP)(?!INS)[A-Z]+$/, '$1$2');
}

/** `G12/G13` and `S310F/Y` stand for two each. */
function changesIn(name: string): string[] {
  const [first = '', second] = name.split(' ');
  if (!/^[A-Z*]\d/i.test(first) || (second !== undefined && !second.startsWith('('))) return [];
  const residue = /^[A-Z]\d+/i.exec(first)?.[0] ?? '';
  return first.split('/').map((part) => foldChange(part.length === 1 ? residue + part : part));
}

function placeOf(cell: VariantCell): CivicPlace | null {
  const basesOf = (field: 'ref' | 'alt') => cell(field).toUpperCase().replace(/^-$/, '');
  const place = {
    build: buildNamedIn(cell('build')),
    chrom: cell('chrom'),
    start: Number(cell('start')),
    ref: basesOf('ref'),
    alt: basesOf('alt'),
  };
  return Number.isInteger(place.start) && /^[ACGT]+$/.test(place.ref + place.alt) ? place : null;
}

function variantOf(name: string, cell: VariantCell = () => ''): CivicVariant {
  const changes = changesIn(name);
  const place = placeOf(cell);
  const descriptions = cell('hgvs').split(/, */).filter(Boolean);
  return {
    name,
    isCategory: changes.length === 0 && !place && CATEGORY.test(name) && !NO_SEQUENCE_CHANGE.test(name),
    changes,
    descriptions: descriptions.map((each) =>
      each.replace(/\.\d+:(?=[cn]\.)/, ':').replace(/(del|dup)[ACGT]+(?=ins|$)/, '$1'),
    ),
    clinvarIds: cell('clinvarIds').match(/\d+/g) ?? [],
    rsIds: `${name} ${cell('aliases')}`.toLowerCase().match(/\brs\d+/g) ?? [],
    place,
    evidence: [],
  };
}

function recordsOf<Field extends string>(rows: string[][], layout: TableLayout<Field>) {
  const places = placesIn(rows[0] ?? [], layout);
  return (
    places &&
    rows.slice(1).map(
      (cells) =>
        (field: Field): string =>
          cells[places[field] ?? -1] ?? '',
    )
  );
}

/** CIViC's evidence summaries, and its variant summaries if given. Only evidence that supports its claim is kept. */
export async function readCivic(sources: FileSource[]): Promise<GeneFacts<CivicVariant[]>[]> {
  const tables = await Promise.all(
    sources.map(async (source) => (await readRows(source)).map(({ cells }) => cells)),
  );
  const evidence = tables.flatMap((rows) => recordsOf(rows, EVIDENCE) ?? []);
  if (evidence.length === 0) throw wrongLayout(sources[0]!.name, EVIDENCE);
  const variants = new Map(
    tables.flatMap((rows) => recordsOf(rows, VARIANTS) ?? []).map((cell) => [cell('profileId'), cell]),
  );

  const genes = new Map<string, GeneFacts<CivicVariant[]>>();
  const byProfile = new Map<string, CivicVariant>();
  for (const cell of evidence) {
    if (cell('direction') !== 'Supports' || /rejected|submitted/i.test(cell('status'))) continue;
    const variant = variants.get(cell('profileId'));
    // A profile of several variants says nothing of one alone.
    if (!variant && / (AND|OR|NOT) /.test(` ${cell('profile')}`)) continue;
    const [symbol = '', ...words] = variant
      ? [variant('gene'), ...variant('variant').split(' ')]
      : cell('profile').split(' ');
    const therapies = cell('therapies') && ` (${cell('therapies')})`;
    let gene = genes.get(symbol);
    if (!gene)
      genes.set(symbol, (gene = { symbol, ncbiId: variant?.('ncbi') || null, ensemblId: null, facts: [] }));
    let known = byProfile.get(cell('profileId'));
    if (!known) {
      known = variantOf(words.join(' '), variant);
      byProfile.set(cell('profileId'), known);
      gene.facts.push(known);
    }
    const claim = [cell('type'), cell('significance'), cell('disease')].filter(Boolean).join(', ');
    known.evidence.push(`${cell('level')}: ${claim}${therapies}`);
  }
  return [...genes.values()];
}
