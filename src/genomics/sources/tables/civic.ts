import type { Effect } from '../../consequences/effect.js';
import type { FileSource } from '../../decoding/lines.js';
import { readRows } from '../../decoding/rows.js';
import { withoutVersion } from '../../genes/transcript.js';
import { oneLetter } from '../../hgvs/genetic-code.js';
import type { GeneFacts } from './gene-facts.js';
import { placesIn, wrongLayout, type TableLayout } from './published-table.js';

export interface CivicEvidence {
  /** The names under which the variant is known, as `civicNames` spells them. */
  names: string[];
  level: string;
  summary: string;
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
  },
  required: ['profileId', 'gene', 'variant'],
} as const;

/** One spelling of a protein change: `V600E`, `R213*`, `E23FS`. */
const foldChange = (name: string) => name.toUpperCase().replace(/^([A-Z]\d+)[A-Z]?FS.*/, '$1FS');

/** The names that CIViC may know a change by. Its coordinates are mostly GRCh37's, so they are not used. */
export function civicNames({ columns: { protein, cdna, transcript }, term }: Effect): string[] {
  const names = cdna ? [`${withoutVersion(transcript!)}:${cdna}`] : [];
  if (protein) names.push(foldChange(oneLetter(protein.slice(2))));
  // Evidence for any change of a residue is filed under, say, V600.
  if (term === 'missense_variant' && /^p\.[A-Za-z]{3}\d+[A-Za-z]{3}$/.test(protein!))
    names.push(names.at(-1)!.slice(0, -1));
  return names;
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
export async function readCivic(sources: FileSource[]): Promise<GeneFacts<CivicEvidence[]>[]> {
  const tables = await Promise.all(
    sources.map(async (source) => (await readRows(source)).map(({ cells }) => cells)),
  );
  const evidence = tables.flatMap((rows) => recordsOf(rows, EVIDENCE) ?? []);
  if (evidence.length === 0) throw wrongLayout(sources[0]!.name, EVIDENCE);
  const variants = new Map(
    tables.flatMap((rows) => recordsOf(rows, VARIANTS) ?? []).map((cell) => [cell('profileId'), cell]),
  );

  const genes = new Map<string, GeneFacts<CivicEvidence[]>>();
  for (const cell of evidence) {
    if (cell('direction') !== 'Supports' || /rejected|submitted/i.test(cell('status'))) continue;
    const variant = variants.get(cell('profileId'));
    // A profile of several variants says nothing of one alone.
    if (!variant && / (AND|OR|NOT) /.test(` ${cell('profile')}`)) continue;
    const [symbol = '', ...words] = variant
      ? [variant('gene'), ...variant('variant').split(' ')]
      : cell('profile').split(' ');
    const described = variant?.('hgvs').split(/, */) ?? [];
    const isOneChange = words.length === 1 || words[1]?.startsWith('(');
    const therapies = cell('therapies') && ` (${cell('therapies')})`;
    let gene = genes.get(symbol);
    if (!gene)
      genes.set(symbol, (gene = { symbol, ncbiId: variant?.('ncbi') || null, ensemblId: null, facts: [] }));
    gene.facts.push({
      names: [
        ...(isOneChange ? [foldChange(words[0]!)] : []),
        ...described.map((name) => name.replace(/\.\d+:/, ':')),
      ],
      level: cell('level'),
      summary: `${cell('level')}: ${[cell('type'), cell('significance'), cell('disease')].filter(Boolean).join(', ')}${therapies}`,
    });
  }
  return [...genes.values()];
}
