// How much of a real CIViC file can be matched to a call, and by what.
import { readRows } from '../../src/genomics/decoding/rows.js';
import {
  changesIn,
  classNamed,
  isFusion,
  partsOfName,
} from '../../src/genomics/sources/tables/civic-names.js';
import { sharedData } from '../../tests/support/files.js';

/** A row counts under the first that fits one of its variants. */
const WAYS = [
  'a change, a residue or an allele',
  'a class',
  'a combination',
  'a class that only a person can judge',
  'a fusion',
  'nothing: expression, methylation, wild type and the like',
] as const;

const path = process.argv[2] ?? sharedData('tumour', 'knowledge', 'civic.evidence.2020-03.tsv.gz');
const [header = [], ...rows] = (await readRows({ path, name: path })).map(({ cells }) => cells);

function wayOf(gene: string, name: string, hasAllele: boolean): number {
  const groups = partsOfName(gene, name);
  const parts = groups.flat();
  const kinds = parts.map((part) => classNamed(part)?.kind);
  const isChange = (part: string) => changesIn(part).length > 0 || /^rs\d+$/i.test(part);
  if (groups.length > 1) return 2;
  if (parts.some(isChange) || (hasAllele && kinds.every((kind) => !kind || kind === 'unclear'))) return 0;
  if (kinds.some(Boolean)) return kinds.includes('unclear') ? 3 : 1;
  return isFusion(name) || /^[A-Z]\w+-[A-Z]\w+/.test(name) ? 4 : 5;
}

const counts = WAYS.map(() => 0);
for (const cells of rows) {
  const cell = (heading: string) => cells[header.indexOf(heading)] ?? '';
  const names = cell('variant').split(', ');
  const hasAllele = names.length === 1 && /^[ACGT]+$/.test(cell('reference_bases') + cell('variant_bases'));
  counts[Math.min(...names.map((name) => wayOf(cell('gene'), name, hasAllele)))]!++;
}
console.log(`Rows: ${rows.length}`);
WAYS.forEach((way, at) =>
  console.log(
    `${String(counts[at]).padStart(5)} ${((100 * counts[at]!) / rows.length).toFixed(1).padStart(5)}%  ${way}`,
  ),
);
