// Solved cases, and where their genes come among others.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

export const ZYGOSITIES = ['het', 'hom', 'compound_het', 'hemi'] as const;

export interface SolvedCase {
  gene: string;
  observed: string[];
  absent: string[];
  zygosity: (typeof ZYGOSITIES)[number];
  /** By gene, so that no gene is in both. */
  half: 'tuning' | 'held out';
}

export async function readCases(data: string): Promise<SolvedCase[]> {
  const [, ...lines] = (await readFile(join(data, 'cases/cases.tsv'), 'utf8')).trimEnd().split('\n');
  return lines.map((line) => {
    const [, gene = '', observed = '', absent = '', , zygosity] = line.split('\t');
    return {
      gene,
      observed: observed.split(','),
      absent: absent.split(',').filter(Boolean),
      zygosity: ZYGOSITIES.find((each) => each === zygosity)!,
      half: createHash('sha256').update(gene).digest()[1]! % 2 === 0 ? 'tuning' : 'held out',
    };
  });
}

const DECOYS = 199;

/** The chance that a gene comes within the first places among decoys drawn from `others`, of which `ahead` beat or tie it. */
export function chanceWithin(places: number, ahead: number, others: number): number {
  // By the number of decoys that are ahead, as they are drawn one by one.
  let chances = [1, ...Array<number>(places - 1).fill(0)];
  for (let drawn = 0; drawn < DECOYS; drawn++) {
    const isAhead = (count: number) => Math.max(0, ahead - count) / (others - drawn);
    chances = chances.map(
      (chance, count, all) => chance * (1 - isAhead(count)) + (all[count - 1] ?? 0) * isAhead(count - 1),
    );
  }
  return chances.reduce((sum, chance) => sum + chance, 0);
}
