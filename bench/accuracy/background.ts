// A laboratory's run of tumours and normals: its recurrent artefacts, a hotspot that every tumour has, and whole genes.
import { variantKey, type Allele, type Call } from '../../src/core/variants/variant.js';
import type { PlantedVariant } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { TumourPanel } from '../../tests/support/tumour-panel.js';
import { TumourLaboratory, type Analysed } from './tumour-laboratory.js';
import { passing, type Row, type Workspace } from './workspace.js';

const NORMALS = 4;
const ARTEFACTS = 15;
const MUTATIONS = 8;
/** A library has each artefact at its usual level, give or take this share. */
const LIBRARY_VARIATION = 0.25;
/** Most of them have one gene amplified, so that the median tumour is no reference for it. */
const TUMOURS: { purity: number; copies: Record<string, number> }[] = [
  { purity: 0.2, copies: { GENE1: 12 } },
  { purity: 0.3, copies: { GENE1: 20, GENE4: 3 } },
  { purity: 0.4, copies: { GENE1: 8, GENE2: 0 } },
  { purity: 0.5, copies: { GENE1: 15, GENE3: 1 } },
  { purity: 0.6, copies: { GENE1: 30 } },
  { purity: 0.6, copies: { GENE2: 0, GENE5: 4 } },
  { purity: 0.4, copies: { GENE6: 1 } },
  { purity: 0.3, copies: {} },
];

const keysOf = (alleles: readonly Allele[]) => new Set(alleles.map(variantKey));
const countAmong = (calls: Call[], alleles: readonly Allele[]) =>
  passing(calls).filter((call) => keysOf(alleles).has(variantKey(call))).length;

export async function background(workspace: Workspace): Promise<Row[]> {
  const random = new Random(workspace.seed);
  const panel = new TumourPanel(random, workspace.folder('background'), { genes: 12, exons: 6, repeats: 0 });
  const laboratory = new TumourLaboratory(workspace, panel);
  const changes = panel.changes(1 + ARTEFACTS + MUTATIONS * TUMOURS.length);
  // Outside the genes whose copies change, where a mutation's fraction would change too.
  const [hotspot] = changes.splice(
    changes.findIndex(({ chrom }) => chrom === 'chr12'),
    1,
  ) as [Allele];
  const noisy = changes
    .splice(0, ARTEFACTS)
    .map((allele) => ({ ...allele, fraction: 0.015 + 0.025 * random.fraction() }));
  const artefacts = () =>
    noisy.map((each) => ({ ...each, fraction: each.fraction * random.normal(1, LIBRARY_VARIATION) }));

  const normals: Analysed[] = [];
  for (let left = NORMALS; left > 0; left--)
    normals.push(await laboratory.analyse({ patient: panel.patient(), depth: 300, artefacts: artefacts() }));
  const tumours = [];
  for (const [at, plan] of TUMOURS.entries()) {
    const own = changes
      .splice(0, MUTATIONS)
      .map((allele, index): PlantedVariant => ({ ...allele, fraction: index < 5 ? 0.5 : 0.15 }));
    // One true mutation is the very change that is an artefact in the others.
    const atArtefact = noisy[at]!;
    const mutations = [
      ...own,
      { ...hotspot, fraction: 0.5 },
      { ...atArtefact, fraction: 0.5, haplotype: 2 as const },
    ];
    const analysed = await laboratory.analyse({
      ...plan,
      patient: panel.patient(),
      depth: 500,
      mutations,
      artefacts: artefacts(),
    });
    const { calls } = await laboratory.annotate(analysed, [], 100 * plan.purity);
    tumours.push({
      ...plan,
      analysed,
      mutations,
      unaided: calls,
      falseOnes: noisy.filter((each) => each !== atArtefact),
    });
  }

  const rows: Row[] = [];
  for (const pool of ['normals', 'tumours'] as const) {
    const sum = { artefacts: [0, 0], mutations: [0, 0], hotspot: 0, events: 0, found: 0, wrong: 0 };
    const purityErrors: number[] = [];
    for (const { analysed, purity, copies, mutations, falseOnes, unaided } of tumours) {
      const others =
        pool === 'normals'
          ? normals
          : tumours.flatMap((each) => (each.analysed === analysed ? [] : each.analysed));
      const { calls, summary } = await laboratory.annotate(analysed, others, 100 * purity);
      [unaided, calls].forEach((each, at) => {
        sum.artefacts[at]! += countAmong(each, falseOnes);
        sum.mutations[at]! += countAmong(each, mutations);
      });
      sum.hotspot += countAmong(calls, [hotspot]);
      const planted = panel.genes.flatMap(({ symbol, chrom }) => {
        const count = copies[symbol] ?? 2;
        return count >= 6 ? `${chrom} amplification` : count === 0 ? `${chrom} homozygous_loss` : [];
      });
      const events = passing(calls).flatMap(({ chrom, biomarker }) =>
        biomarker ? `${chrom} ${biomarker}` : [],
      );
      sum.events += planted.length;
      sum.found += events.filter((event) => planted.includes(event)).length;
      sum.wrong += events.filter((event) => !planted.includes(event)).length;
      if (summary.estimated_purity)
        purityErrors.push(Math.round(Math.abs(summary.estimated_purity - 100 * purity)));
    }
    const against = pool === 'normals' ? `${NORMALS} normals` : `${TUMOURS.length - 1} other tumours`;
    const [artefactsBefore = 0, artefactsAfter = 0] = sum.artefacts;
    const [mutationsBefore = 0, mutationsAfter = 0] = sum.mutations;
    rows.push(
      {
        work: `Simulated recurrent artefacts at 1.5–4%, against ${against}: those that pass`,
        target: 'A fifth of those without',
        result: String(artefactsAfter),
        baselines: `no background ${artefactsBefore}`,
        isMet: artefactsAfter <= artefactsBefore / 5,
      },
      {
        work: `The same: true mutations that pass, with a hotspot in every tumour that no source knows`,
        target: 'No fewer',
        result: `${mutationsAfter}; the hotspot in ${sum.hotspot} of ${tumours.length}`,
        baselines: `no background ${mutationsBefore}`,
        isMet: mutationsAfter === mutationsBefore && sum.hotspot === tumours.length,
      },
      {
        work: 'The same: amplifications and homozygous losses at 20–60% purity',
        target: 'None false',
        result: `${sum.found} of ${sum.events} found, ${sum.wrong} false`,
        isMet: sum.wrong === 0,
      },
    );
    if (pool === 'normals')
      rows.push({
        work: 'The same: purity estimated from the tumour alone',
        target: '',
        result: `${purityErrors.length} of ${tumours.length} estimated, off by at most ${Math.max(...purityErrors)} points`,
        isMet: null,
      });
  }
  return rows;
}
