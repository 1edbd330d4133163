// Which genes a test speaks of, and which of them its reads could tell nothing about.
import type { CoverageRow, CoverageTable } from '../../../core/analysis/coverage.js';
import { VaryaError } from '../../../core/errors.js';
import { COVERAGE_FILES, readCoverageTable } from '../../../pipeline/coverage/tables.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from '../genes/annotators.js';
import { symbolsFor } from '../genes/symbols.js';
import { resultFileKey, resultFileNames, type AnalysedSample, type Result } from '../published/results.js';

/** A gene as a list or a panel names it, with every symbol that it goes by, in upper case. */
export interface NamedGene {
  name: string;
  spellings: string[];
  /** The gene model has no such gene, so no variant can have been given to it. */
  isUnknown: boolean;
}

/** Null where no list or panel names any: then all that was read is examined. */
export type ExaminedGenes = { genes: NamedGene[]; symbols: Set<string> } | null;

/** Under this a heterozygous variant is missed too often to speak of a place as read at all. */
export const LEAST_USEFUL_DEPTH = 10;

/** The depth under which a gap is not assessed, and no longer merely thin. */
export function unreadDepth(minDepth: number): number {
  return Math.min(minDepth, Math.max(LEAST_USEFUL_DEPTH, minDepth / 2));
}

export async function examinedGenes(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  { sample }: AnalysedSample,
  names: string[],
): Promise<ExaminedGenes> {
  if (names.length === 0) return null;
  const entries = [...new Set(names)].map((given) => ({ given, hgncId: null }));
  const found = await withSampleAnnotator(services, sample, async ({ genes }) =>
    symbolsFor(entries, genes),
  ).catch((error: unknown) => {
    // With the reference gone, a gene under another symbol is not found, and so counts as not assessed.
    if (error instanceof VaryaError) return undefined;
    throw error;
  });
  const unknown = new Set(found?.unknown);
  const genes = entries.map(({ given }, at) => ({
    name: given,
    spellings: (found?.spellings[at] ?? [given]).map((symbol) => symbol.toUpperCase()),
    isUnknown: unknown.has(given),
  }));
  return { genes, symbols: new Set(genes.flatMap((gene) => gene.spellings)) };
}

/** `genes` are joined by `&`. A place whose gene is unknown cannot be ruled out. */
export function isExamined(examined: ExaminedGenes, genes: string | null): boolean {
  return !examined || !genes || genes.split('&').some((gene) => examined.symbols.has(gene.toUpperCase()));
}

export async function* coverageRows<Table extends CoverageTable>(
  { storage }: Pick<Services, 'storage'>,
  result: Result,
  table: Table,
): AsyncIterable<CoverageRow<Table>[]> {
  yield* readCoverageTable<Table>(await storage.localPath(resultFileKey(result, COVERAGE_FILES[table])));
}

export const hasCoverage = (result: AnalysedSample): boolean =>
  resultFileNames(result).includes(COVERAGE_FILES.gaps);

/** Results never change, and a table asks with each page. */
const readGenesByAnalysis = new Map<string, Map<string, boolean>>();
const MAX_REMEMBERED_ANALYSES = 20;

/** Each gene whose coverage was measured, in upper case → whether any of its product was read and called. */
export async function measuredGenes(
  services: Pick<Services, 'storage'>,
  result: AnalysedSample,
): Promise<Map<string, boolean>> {
  const key = result.analysis.storage_prefix;
  const remembered = readGenesByAnalysis.get(key);
  if (remembered) return remembered;

  const untargeted = new Map<string | null, number>();
  for await (const gaps of coverageRows(services, result, 'gaps'))
    for (const { transcript, reason, bases } of gaps)
      if (reason === 'not_targeted') untargeted.set(transcript, (untargeted.get(transcript) ?? 0) + bases);
  // A transcript's CDS row follows its mRNA row, and so replaces it.
  const products = new Map<string, CoverageRow<'genes'>>();
  for await (const rows of coverageRows(services, result, 'genes'))
    for (const row of rows) if (row.region !== 'gene') products.set(row.transcript, row);

  const floor = unreadDepth(fromJson(result.analysis.panel_settings).min_depth);
  const isRead = new Map<string, boolean>();
  for (const { gene, transcript, bases, max_dp } of products.values()) {
    const symbol = gene.toUpperCase();
    // The main transcript comes first, and speaks for the gene.
    if (!isRead.has(symbol)) isRead.set(symbol, max_dp >= floor && (untargeted.get(transcript) ?? 0) < bases);
  }
  if (readGenesByAnalysis.size >= MAX_REMEMBERED_ANALYSES) readGenesByAnalysis.clear();
  readGenesByAnalysis.set(key, isRead);
  return isRead;
}

/** The named genes of which nothing is known. Without reads only the panel's own list of genes can tell. */
export async function unassessedGenes(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  result: AnalysedSample,
  genes: NamedGene[],
): Promise<NamedGene[]> {
  if (hasCoverage(result)) {
    const isRead = await measuredGenes(services, result);
    return genes.filter(({ spellings }) => !spellings.some((symbol) => isRead.get(symbol)));
  }
  const ofPanel = await examinedGenes(services, result, fromJson(result.analysis.panel_settings).gene_list);
  const isOfPanel = ({ spellings }: NamedGene) =>
    !ofPanel || spellings.some((symbol) => ofPanel.symbols.has(symbol));
  return genes.filter((gene) => gene.isUnknown || !isOfPanel(gene));
}
