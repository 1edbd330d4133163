import { canonicalContig } from '../../../core/variants/variant.js';
import type { FileSource } from '../../decoding/lines.js';
import type { Interval } from '../../intervals.js';
import type { GeneFacts } from './gene-facts.js';
import { readPublishedTable } from './published-table.js';

/** ClinGen's scores run from 0 (no evidence) to 3. The last two are codes, and no amounts. */
export const DOSAGE_SCORES = { established: 3, recessive: 30, unlikely: 40 };

/** Null where ClinGen has not evaluated it. */
export interface Dosage {
  name: string;
  haploinsufficiency: number | null;
  triplosensitivity: number | null;
}

export type DosageRegion = Dosage & Interval;

const HEADINGS = {
  gene: ['Gene Symbol'],
  geneId: ['Gene ID'],
  region: ['ISCA Region Name'],
  location: ['Genomic Location'],
  haploinsufficiency: ['Haploinsufficiency Score'],
  triplosensitivity: ['Triplosensitivity Score'],
};

const scoreOf = (text: string | null) => (/^([0-3]|30|40)$/.test(text ?? '') ? Number(text) : null);

/** ClinGen's curation lists of genes and of regions. A region that has no place yet is left out. */
export async function readDosage(
  files: FileSource[],
): Promise<{ genes: GeneFacts<Dosage>[]; regions: DosageRegion[] }> {
  const genes: GeneFacts<Dosage>[] = [];
  const regions: DosageRegion[] = [];
  const required = ['location', 'haploinsufficiency', 'triplosensitivity'] as const;
  for (const file of files) {
    await readPublishedTable(
      file,
      { title: 'ClinGen curation list', headings: HEADINGS, required },
      (cell) => {
        const symbol = cell('gene');
        const facts = {
          name: symbol ?? cell('region') ?? '',
          haploinsufficiency: scoreOf(cell('haploinsufficiency')),
          triplosensitivity: scoreOf(cell('triplosensitivity')),
        };
        const [, chrom, first, last] = /^(\w+):\s*(\d+)\s*-\s*(\d+)$/.exec(cell('location') ?? '') ?? [];
        if (symbol) genes.push({ symbol, ncbiId: cell('geneId'), ensemblId: null, facts });
        else if (chrom)
          regions.push({
            ...facts,
            chrom: canonicalContig(chrom),
            start: Number(first) - 1,
            end: Number(last),
          });
      },
    );
  }
  return { genes, regions };
}
