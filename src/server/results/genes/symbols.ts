import type { GivenGene } from '../../../genomics/formats/gene-list.js';
import { genesFor, spellingsOf } from '../../../genomics/genes/check-symbols.js';
import type { GeneModel } from '../../../genomics/genes/gene-model.js';
import type { ListVersion } from '../../laboratory/panels/gene-list-source.js';

const MAX_NAMED = 20;

export const someOf = (names: string[]): string =>
  names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? `, … (${names.length})` : '');

export const entriesOf = ({ genes }: ListVersion): GivenGene[] =>
  genes.map(({ symbol, hgnc_id }) => ({ given: symbol, hgncId: hgnc_id }));

/** Each entry's spellings. `unknown` are those that match no gene of the model. */
export function symbolsFor(
  entries: GivenGene[],
  model: GeneModel,
): { spellings: string[][]; unknown: string[] } {
  const found = entries.map((entry) => ({
    given: entry.given,
    symbols: spellingsOf(genesFor(model, entry), model),
  }));
  return {
    spellings: found.map(({ given, symbols }) => (symbols.length > 0 ? symbols : [given])),
    unknown:
      model.genes.length > 0
        ? found.filter(({ symbols }) => symbols.length === 0).map(({ given }) => given)
        : [],
  };
}
