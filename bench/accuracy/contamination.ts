import { population, randomPerson, scatterAlleles } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { CONTIG, humanSlice, writeCase } from './simulated-case.js';
import type { Row, Workspace } from './workspace.js';

const SHARES = [0, 0.03, 0.1];
const [TARGET_BASES, MARGIN, DEPTH] = [500_000, 1000, 100];
/** With the simulator's frequencies this gives a person about 1.3 variants in a kilobase, as in life. */
const SITE_SPACING = 270;

export async function contamination(workspace: Workspace): Promise<Row[]> {
  const { seed } = workspace;
  const random = new Random(seed);
  const genome = await humanSlice(random, TARGET_BASES + 2 * MARGIN);
  const targets = [{ chrom: CONTIG, start: MARGIN, end: MARGIN + TARGET_BASES }];
  const sites = population(
    random,
    scatterAlleles(random, genome, targets, { spacing: SITE_SPACING, indelShare: 0.12 }),
  );
  const [patient, other] = [randomPerson(random, sites), randomPerson(random, sites)];

  const rows: Row[] = [];
  for (const share of SHARES) {
    const folder = workspace.folder(`contamination-${share}`);
    const people = [
      { ...patient, share: 1 - share },
      { ...other, share },
    ];
    writeCase(folder, targets, { seed, genome, people, design: { targets }, depth: DEPTH });
    const {
      contamination_value: percent,
      contamination: { interval, reason },
    } = (await workspace.analyse(folder)).qc;
    rows.push({
      work: `Two simulated people at ${DEPTH}×, the second at ${Math.round(100 * share)}%: contamination`,
      target: 'within 2 points',
      result:
        percent === null ? `unknown (${reason})` : `${percent}% (95% interval ${interval?.join(' to ')})`,
      isMet: percent !== null && Math.abs(percent - 100 * share) <= 2,
    });
  }
  return rows;
}
