// Reads of a true circle, which lacks the reference's N, with a change beside the origin and one beside the N.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Allele } from '../../src/core/variants/variant.js';
import { genomeOf, openGenome } from '../../src/genomics/genome.js';
import { formatFasta } from '../../src/genomics/synthetic/genome.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { normalise } from '../../src/genomics/normalise.js';
import { changeAt, isCalledRight, rowOf, type Shape } from './planted.js';
import { writeCase } from './simulated-case.js';
import { callsIn, TEST_DATA, type Row, type Workspace } from './workspace.js';

const LENGTH = 16_569;
/** The N at 3107, 0-based. */
const PLACEHOLDER = 3106;
/** The simulated molecule is cut open here, far from every target. */
const CUT = 8000;
const NEAR = 100;
const SNV: Shape = [1, 1];
/** Bases from the origin and from the N: before them if negative. */
const PLANS: [distance: number, Shape][] = [
  ...[-12, -6, -3, -2, -1, 0, 1, 2, 5, 11].map((distance): [number, Shape] => [distance, SNV]),
  [-9, [3, 0]],
  [7, [3, 0]],
  [-6, [0, 2]],
  [8, [0, 2]],
];
const LEVELS = [1, 0.1];

const around = (middle: number) => ({
  chrom: 'chrM',
  start: Math.max(0, middle - NEAR),
  end: Math.min(LENGTH, middle + NEAR),
});
/** A 0-based position of the reference, on the molecule. */
const onMolecule = (at: number) => (at >= CUT ? at - CUT : at + LENGTH - CUT - (at > PLACEHOLDER ? 1 : 0));

export async function mitochondrion(workspace: Workspace): Promise<Row[]> {
  const random = new Random(workspace.seed);
  const mini = await openGenome(join(TEST_DATA, 'data/annotation/GRCh38.mini.fa.gz'));
  const rcrs = mini.bases('chrM', 0, LENGTH);
  mini.close();
  const reference = genomeOf({ chrM: rcrs });
  const molecule = genomeOf({ chrM: rcrs.slice(CUT) + rcrs.slice(0, CUT).replace('N', '') });
  const targets = [around(0), around(PLACEHOLDER), around(LENGTH)];
  const design = { targets: [around(onMolecule(PLACEHOLDER)), around(onMolecule(0))] };
  const atOrigin: boolean[] = [];
  const atPlaceholder: boolean[] = [];

  for (const [run, [distance, shape]] of PLANS.entries()) {
    for (const fraction of LEVELS) {
      const starts = [(LENGTH + distance) % LENGTH, PLACEHOLDER + distance + (distance < 0 ? 0 : 1)];
      const alleles = starts.map((start) => changeAt(random, reference, 'chrM', start, shape));
      const variants = alleles.map((allele) => ({
        ...normalise({ ...allele, pos: onMolecule(allele.pos - 1) + 1 }, molecule),
        fraction,
      }));
      const folder = workspace.folder('mitochondrion');
      const seed = workspace.seed * PLANS.length + run;
      writeCase(folder, targets, { seed, genome: molecule, people: [{ variants }], design, depth: 400 });
      writeFileSync(join(folder, 'ref.fa'), formatFasta({ chrM: rcrs }));
      const calls = await callsIn((await workspace.analyse(folder)).vcf);
      const [start, middle, end] = targets.map((target) => {
        const isHere = ({ pos }: Allele) => pos > target.start && pos <= target.end;
        const planted = alleles.filter(isHere).map((allele) => ({ ...allele, fraction }));
        const isRight = ({ ab }: { ab: number | null }) => Math.abs(ab! - fraction) < 0.07;
        return isCalledRight({ ...target, variants: planted, isRight }, reference, calls);
      });
      atOrigin.push(start! && end!);
      atPlaceholder.push(middle!);
    }
  }
  return [
    rowOf('chrM, 400×, at 10% and 100%: within 12 bases of the origin', 0.95, atOrigin),
    rowOf('chrM, 400×, at 10% and 100%: within 12 bases of the N at 3107', 0.95, atPlaceholder),
  ];
}
