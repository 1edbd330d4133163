import type { FileSource } from '../../decoding/lines.js';
import type { NamedGene } from '../../genes/symbols.js';
import { readPublishedTable } from './published-table.js';

const HEADINGS = {
  id: ['hgnc_id'],
  symbol: ['symbol', 'Approved symbol'],
  status: ['status'],
  previous: ['prev_symbol', 'Previous symbols'],
  aliases: ['alias_symbol', 'Alias symbols'],
  ncbi: ['entrez_id', 'NCBI Gene ID'],
  ensembl: ['ensembl_gene_id'],
};

const list = (text: string | null) => text?.split(/\s*[|,]\s*/) ?? [];

/** HGNC's complete set, or a custom download with the same columns. */
export async function readHgnc(source: FileSource): Promise<NamedGene[]> {
  const genes: NamedGene[] = [];
  await readPublishedTable(
    source,
    { title: 'HGNC', headings: HEADINGS, required: ['id', 'symbol'] },
    (cell) => {
      const hgncId = cell('id');
      const symbol = cell('symbol');
      if (!hgncId || !symbol || /withdrawn/i.test(cell('status') ?? '')) return;
      genes.push({
        hgncId,
        symbol,
        ncbiId: cell('ncbi'),
        ensemblId: cell('ensembl'),
        previous: list(cell('previous')),
        aliases: list(cell('aliases')),
      });
    },
  );
  return genes;
}
