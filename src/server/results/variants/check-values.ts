// Values that only the sample's reference, or its own calls, can show to be mistaken.
import { InputError, VaryaError } from '../../../core/errors.js';
import { leavesOf, type Filter } from '../../../core/filter/tree.js';
import { noSuchValue } from '../../../core/filter/values.js';
import { hasText, type Message } from '../../../core/i18n/translate.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from '../genes/annotators.js';
import { quoteName, readParquet } from '../parquet/duckdb.js';
import type { AnalysedSample } from '../published/results.js';
import { parquetPath } from './variant-view.js';

/** A filter may name these whatever the reference, since it may serve several. */
const HUMAN_CHROMOSOME = /^([1-9]|1\d|2[0-2]|X|Y|MT)$/;
const LISTED_CONTIGS = 25;
/** Each caller has its own words in these. */
const CALLERS_COLUMNS = ['filter', 'flags', 'callers'];

/** PASS and the filters and flags that Varya gives are rightly spelt, whether or not a call has them. */
const isOwnWord = (column: string, word: string) =>
  word === 'pass' ||
  (/^\w+$/.test(word) &&
    hasText('en', column === 'flags' ? `terms:flag.${word}` : `calls:${column}.${word}`));

function valuesOf(filter: Filter | null, column: string): string[] {
  return leavesOf(filter).flatMap((leaf) => {
    if (leaf.kind === 'in' && leaf.column === column) return leaf.values.map(String);
    return leaf.kind === 'compare' && leaf.column === column && leaf.operator !== '~'
      ? String(leaf.value)
      : [];
  });
}

/** One for each contig that the filter names and the reference lacks. */
async function unknownContigs(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  { sample }: AnalysedSample,
  filter: Filter | null,
): Promise<Message[]> {
  const unusual = valuesOf(filter, 'chrom').filter((name) => !HUMAN_CHROMOSOME.test(canonicalContig(name)));
  if (unusual.length === 0) return [];
  const names = await withSampleAnnotator(services, sample, async ({ genome }) =>
    genome.contigs.map(({ name }) => name),
  ).catch((error: unknown) => {
    // A result stays readable when its reference has gone.
    if (error instanceof VaryaError) return unusual;
    throw error;
  });
  const folded = (name: string) => canonicalContig(name).toLowerCase();
  const known = new Set(names.map(folded));
  return unusual
    .filter((name) => !known.has(folded(name)))
    .map((name) => noSuchValue('chrom', name, names.slice(0, LISTED_CONTIGS)));
}

async function storedTerms(
  services: Pick<Services, 'storage' | 'variants'>,
  result: AnalysedSample,
  column: string,
): Promise<string[]> {
  const file = readParquet([await parquetPath(services, result)]);
  const query = `select distinct ${quoteName(column)} as cell from ${file} where cell is not null order by cell`;
  const rows = await services.variants.use((duckDb) => duckDb.rows<{ cell: string }>(query));
  return [...new Set(rows.flatMap(({ cell }) => cell.split('&')))];
}

/** Refuses a contig that cannot exist, and warns of a caller's word that no call of the sample has. */
export async function checkValues(
  services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  result: AnalysedSample,
  filter: Filter | null,
): Promise<Message[]> {
  const warnings: Message[] = [];
  for (const problem of await unknownContigs(services, result, filter)) {
    // An imported call may lie on a contig that the reference lacks.
    const called = (await storedTerms(services, result, 'contig')).map((name) => name.toLowerCase());
    if (!called.includes(canonicalContig(String(problem.params?.value)).toLowerCase()))
      throw new InputError('core:filter.invalid', { problem });
  }
  const folded = (term: string) => term.toLowerCase().replaceAll(' ', '_');
  for (const column of CALLERS_COLUMNS) {
    const asked = valuesOf(filter, column).filter((value) => !isOwnWord(column, folded(value)));
    const stored = asked.length > 0 ? await storedTerms(services, result, column) : [];
    const missing = asked.filter(
      (value) => !value.split('&').every((term) => stored.map(folded).includes(folded(term))),
    );
    if (missing.length > 0)
      warnings.push({
        key: 'core:filter.notInSample',
        params: { column, value: missing.join(', '), values: stored.join(', ') || '—' },
      });
  }
  return warnings;
}
