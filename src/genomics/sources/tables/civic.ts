// CIViC's evidence, in today's layout of molecular profiles and in the earlier one with a gene and a variant in each row.
import { matchHeadings } from '../../decoding/headers.js';
import type { FileSource } from '../../decoding/lines.js';
import { readRows } from '../../decoding/rows.js';
import { buildNamedIn, type Build } from '../../formats/build.js';
import {
  changesIn,
  classNamed,
  partsOfName,
  partsOfProfile,
  type VariantClass,
  isFusion,
} from './civic-names.js';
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

export interface CivicEvidence {
  /** CIViC's numbers of its items: several where the file has joined them. */
  ids: string[];
  pubmedIds: string[];
  level: string;
  type: string;
  significance: string;
  /** A study that does not support a claim is no evidence of its opposite. */
  isSupported: boolean;
  disease: string;
  doid: string | null;
  therapies: string;
  /** `Combination`, `Substitutes` or `Sequential`. */
  interaction: string;
  /** What else the tumour must have, by full names: of every group any one. */
  needs: string[][];
}

export interface CivicVariant {
  name: string;
  /** With the gene: `EGFR Exon 19 Deletion`. */
  fullName: string;
  /** Null for a single change. */
  category: VariantClass | null;
  /** The protein changes that its name stands for, as `foldChange` spells them. */
  changes: string[];
  /** HGVS names, with no version on a transcript. */
  descriptions: string[];
  clinvarIds: string[];
  rsIds: string[];
  place: CivicPlace | null;
  evidence: CivicEvidence[];
}

export type CivicGenes = GeneFacts<CivicVariant[]>[];

const VARIANT_HEADINGS = {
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
} as const;

const EVIDENCE = {
  title: 'CIViC',
  headings: {
    ...VARIANT_HEADINGS,
    profile: ['molecular_profile'],
    profileId: ['molecular_profile_id'],
    id: ['evidence_id'],
    citation: ['citation_id', 'pubmed_id'],
    sourceType: ['source_type'],
    level: ['evidence_level'],
    type: ['evidence_type'],
    direction: ['evidence_direction'],
    significance: ['significance', 'clinical_significance'],
    disease: ['disease'],
    doid: ['doid'],
    therapies: ['therapies', 'drugs'],
    interaction: ['therapy_interaction_type', 'drug_interaction_type'],
    status: ['evidence_status'],
  },
  required: ['profileId', 'level', 'direction'],
} as const;
const EARLIER_EVIDENCE = { ...EVIDENCE, required: ['gene', 'variant', 'level', 'direction'] } as const;

const VARIANTS = {
  title: 'CIViC',
  headings: { ...VARIANT_HEADINGS, profileId: ['single_variant_molecular_profile_id'] },
  required: ['profileId', 'gene', 'variant'],
} as const;

type VariantCell = (field: keyof typeof VARIANT_HEADINGS) => string;
type EvidenceCell = (field: keyof typeof EVIDENCE.headings) => string;

/** One thing that a row speaks of. `cell` has its place and ids, where those are its alone. */
interface Part {
  gene: string;
  name: string;
  ncbiId?: string;
  cell?: VariantCell;
}

const MAX_TITLE_ROWS = 20;

/** A fusion's name has its genes already. */
const fullNameOf = ({ gene, name }: Part) =>
  isFusion(name) && name.includes(gene.slice(0, 3)) ? name : `${gene} ${name}`.trim();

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

function identifiers(name: string, cell: VariantCell = () => '') {
  const descriptions = cell('hgvs').split(/, */).filter(Boolean);
  return {
    descriptions: descriptions.map((each) =>
      each.replace(/\.\d+:(?=[cn]\.)/, ':').replace(/(del|dup)[ACGT]+(?=ins|$)/, '$1'),
    ),
    clinvarIds: [...(cell('clinvarIds').match(/\d+/g) ?? [])],
    rsIds: [...(`${name} ${cell('aliases')}`.toLowerCase().match(/\brs\d+/g) ?? [])],
    place: placeOf(cell),
  };
}

function recordsOf<Field extends string>(rows: string[][], layout: TableLayout<Field>) {
  const header = rows.slice(0, MAX_TITLE_ROWS).findIndex((cells) => placesIn(cells, layout));
  const places = placesIn(rows[header] ?? [], layout);
  return (
    places &&
    rows.slice(header + 1).map(
      (cells) =>
        (field: Field): string =>
          (cells[places[field] ?? -1] ?? '').replace(/^NA$/, ''),
    )
  );
}

function partsOfVariant(gene: string, name: string, cell?: VariantCell): Part[][] {
  const groups = partsOfName(gene, name);
  const changes = groups.flat().filter((part) => changesIn(part).length > 0);
  const ownsCell = (part: string) =>
    groups.flat().length === 1 || (changes.length === 1 && changes[0] === part && groups.length > 1);
  return groups.map((names) =>
    names.map((part) => ({
      gene,
      name: part,
      ncbiId: cell?.('ncbi'),
      cell: ownsCell(part) ? cell : undefined,
    })),
  );
}

/** The profiles that a row speaks of. Some copies of the earlier layout join the rows of one claim, with commas. */
function profilesOf(cell: EvidenceCell, variants: Map<string, VariantCell>): Part[][][] {
  if (!cell('profileId')) {
    const names = cell('variant').split(/,\s/);
    const geneOnly: VariantCell = (field) => (field === 'ncbi' ? cell(field) : '');
    return names.map((name) => partsOfVariant(cell('gene'), name, names.length === 1 ? cell : geneOnly));
  }
  const variant = variants.get(cell('profileId'));
  if (variant) return [partsOfVariant(variant('gene'), variant('variant'), variant)];
  const groups = partsOfProfile(cell('profile')).map((names) =>
    names.map((fullName): Part => {
      const [gene = '', ...words] = fullName.split(' ');
      return { gene, name: words.join(' ') };
    }),
  );
  const [only, ...others] = groups.flat();
  return [only && others.length === 0 ? partsOfVariant(only.gene, only.name) : groups];
}

/** None where joined rows do not say which of their variants had which outcome. */
function claimsOf(cell: EvidenceCell, profileCount: number): Omit<CivicEvidence, 'needs'>[] {
  const directions = cell('direction').toLowerCase().split(/,\s/);
  if (/rejected|submitted/i.test(cell('status')) || (directions.length > 1 && profileCount > 1)) return [];
  const numbers = (field: 'id' | 'citation') => [...(cell(field).match(/\d+/g) ?? [])];
  return directions
    .filter((direction) => /^(supports|does not support)$/.test(direction))
    .map((direction) => ({
      ids: numbers('id'),
      pubmedIds: /^(pubmed)?$/i.test(cell('sourceType')) ? numbers('citation') : [],
      level: cell('level').toUpperCase(),
      type: cell('type'),
      significance: cell('significance'),
      isSupported: direction === 'supports',
      disease: cell('disease'),
      doid: /^(?:DOID:)?(\d+)(?:\.0)?$/.exec(cell('doid'))?.[1] ?? null,
      therapies: cell('therapies'),
      interaction: cell('interaction'),
    }));
}

/** As the column `civic` has it: `level: type, significance, disease (therapies)`. */
export function printEvidence({ level, type, significance, disease, therapies }: CivicEvidence): string {
  const claim = [type, significance, disease].filter(Boolean).join(', ');
  return `${level}: ${claim}${therapies && ` (${therapies})`}`.replaceAll('&', 'and');
}

const fieldsNamed = (cells: string[]) =>
  Object.keys(matchHeadings(cells, { ...EVIDENCE.headings, ...VARIANTS.headings })).length;

/** CIViC's evidence summaries, and its variant summaries if given. */
export async function readCivic(sources: FileSource[]): Promise<CivicGenes> {
  const tables = await Promise.all(
    sources.map(async (source) => (await readRows(source, { fieldsNamed })).map(({ cells }) => cells)),
  );
  const records = tables.flatMap(
    (rows) => recordsOf(rows, EVIDENCE) ?? recordsOf(rows, EARLIER_EVIDENCE) ?? [],
  );
  if (records.length === 0) throw wrongLayout(sources[0]!.name, EVIDENCE);
  const variants = new Map(
    tables.flatMap((rows) => recordsOf(rows, VARIANTS) ?? []).map((cell) => [cell('profileId'), cell]),
  );

  const genes = new Map<string, CivicGenes[number]>();
  const byName = new Map<string, CivicVariant>();
  function variantOf(part: Part): CivicVariant {
    const { name, cell } = part;
    const gene = genes.get(part.gene) ?? { symbol: part.gene, ncbiId: null, ensemblId: null, facts: [] };
    genes.set(part.gene, gene);
    gene.ncbiId ??= part.ncbiId || null;
    const fullName = fullNameOf(part);
    let variant = byName.get(fullName.toUpperCase());
    if (!variant) {
      const category = classNamed(name);
      variant = { name, fullName, category, changes: changesIn(name), ...identifiers(name), evidence: [] };
      byName.set(fullName.toUpperCase(), variant);
      gene.facts.push(variant);
    }
    if (cell && !variant.place) Object.assign(variant, identifiers(name, cell));
    if (variant.place && variant.category?.kind === 'unclear') variant.category = null;
    return variant;
  }

  for (const cell of records) {
    const profiles = profilesOf(cell, variants);
    for (const claim of claimsOf(cell, profiles.length))
      for (const groups of profiles)
        for (const group of groups) {
          const needs = groups.filter((other) => other !== group).map((other) => other.map(fullNameOf));
          for (const part of group)
            if (part.gene !== 'NOT') variantOf(part).evidence.push({ ...claim, needs });
        }
  }
  return [...genes.values()];
}
