import type { FileSource } from '../../decoding/lines.js';
import { numberOrNull } from '../../formats/vcf/record.js';
import type { GeneFacts } from './gene-facts.js';
import { readPublishedTable } from './published-table.js';

export interface Constraint {
  pli: number | null;
  loeuf: number | null;
  missense_z: number | null;
}

/** The names in gnomAD 4, then in gnomAD 2. */
const HEADINGS = {
  gene: ['gene'],
  id: ['gene_id'],
  isMane: ['mane_select'],
  isCanonical: ['canonical'],
  pli: ['lof.pLI', 'pLI'],
  loeuf: ['lof.oe_ci.upper', 'oe_lof_upper'],
  missenseZ: ['mis.z_score', 'mis_z'],
};

/** gnomAD's constraint metrics, of each gene's MANE Select or else canonical transcript. */
export async function readConstraint(source: FileSource): Promise<GeneFacts<Constraint>[]> {
  const ranked: (GeneFacts<Constraint> & { rank: number })[] = [];
  await readPublishedTable(
    source,
    { title: 'gnomAD constraint', headings: HEADINGS, required: ['gene', 'pli'] },
    (cell) => {
      const rank = /true/i.test(cell('isMane') ?? '')
        ? 0
        : /false/i.test(cell('isCanonical') ?? '')
          ? null
          : 1;
      if (rank === null) return;
      const id = cell('id');
      const number = (field: keyof typeof HEADINGS) => numberOrNull(cell(field) ?? undefined);
      ranked.push({
        rank,
        symbol: cell('gene'),
        ncbiId: id && /^\d+$/.test(id) ? id : null,
        ensemblId: id?.startsWith('ENSG') ? id : null,
        facts: { pli: number('pli'), loeuf: number('loeuf'), missense_z: number('missenseZ') },
      });
    },
  );
  return ranked.sort((a, b) => a.rank - b.rank);
}
