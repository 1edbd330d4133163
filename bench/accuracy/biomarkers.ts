// Mutational burden and microsatellite instability, from simulated reads.
import type { Allele } from '../../src/core/variants/variant.js';
import type { SyntheticGene } from '../../src/genomics/synthetic/genes.js';
import type { PlantedVariant } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { TumourPanel } from '../../tests/support/tumour-panel.js';
import { TumourLaboratory, type Annotated } from './tumour-laboratory.js';
import type { Row, Workspace } from './workspace.js';

const GENES = 125;
const GENE_BASES = 6000;
const MEGABASES = (GENES * GENE_BASES) / 1e6;
/** Inherited, and in no population's list. */
const PRIVATE_PER_MEGABASE = 5;

const onOneCopy = (allele: Allele): PlantedVariant => ({ ...allele, fraction: 0.5 });

/** Single long exons, so that nearly every simulated read is of coding sequence. */
function longGenes(random: Random, sequences: Record<string, string>): SyntheticGene[] {
  sequences.chr1 = random.bases(1000);
  return Array.from({ length: GENES }, (_, at) => {
    const exon = { chrom: 'chr1', start: sequences.chr1!.length, end: sequences.chr1!.length + GENE_BASES };
    const codons = random
      .bases(GENE_BASES - 6, 0.5)
      .replace(/.../g, (codon) => (/TAA|TAG|TGA/.test(codon) ? 'GCC' : codon));
    sequences.chr1 += `ATG${codons}TAA${random.bases(500)}`;
    return {
      ...exon,
      symbol: `GENE${at + 1}`,
      transcript: `T${at + 1}.1`,
      strand: '+',
      exons: [exon],
      cds: [exon],
    };
  });
}

export async function burden(workspace: Workspace): Promise<Row[]> {
  const random = new Random(workspace.seed);
  const plan = { genes: GENES, exons: 1, repeats: 0 };
  const panel = new TumourPanel(random, workspace.folder('burden'), plan, (sequences) =>
    longGenes(random, sequences),
  );
  const laboratory = new TumourLaboratory(workspace, panel);
  const own = panel.changes(Math.round(PRIVATE_PER_MEGABASE * MEGABASES)).map(onOneCopy);
  const patient = { variants: [...panel.patient().variants, ...own] };
  const normal = await laboratory.analyse({ patient, depth: 50 });

  const rows: Row[] = [];
  for (const tmb of [2, 10, 30]) {
    const mutations = panel.changes(Math.round(tmb * MEGABASES)).map(onOneCopy);
    const alone = await laboratory.analyse({ patient, depth: 180, purity: 0.4, mutations });
    for (const [how, tumour] of Object.entries({
      'with a normal': await laboratory.pair(alone, normal),
      alone,
    })) {
      const { burden: found } = await laboratory.annotate(tumour, [], 40);
      const { tmb_lower: lower = NaN, tmb_upper: upper = NaN } = found;
      rows.push({
        work: `Simulated TMB of ${tmb} at 40% purity, ${how}`,
        target: 'Inside the interval',
        result: `${found.tmb} (${lower}–${upper}): ${found.tmb_mutations} of ${mutations.length} mutations in ${found.tmb_megabases} Mb`,
        isMet: lower <= tmb && tmb <= upper,
      });
    }
  }
  return rows;
}

const PATIENTS = 4;
/** An unstable tumour has shortened this share of its repeats, on one copy. */
const UNSTABLE_SHARE = 0.6;

export async function instability(workspace: Workspace): Promise<Row[]> {
  const plan = { genes: 1, exons: 2, repeats: 60 };
  const panel = new TumourPanel(new Random(workspace.seed), workspace.folder('instability'), plan);
  const laboratory = new TumourLaboratory(workspace, panel);
  const results: { isPaired: boolean; isUnstable: boolean; found: Annotated['instability'] }[] = [];
  for (let left = PATIENTS; left > 0; left--) {
    const patient = panel.patient();
    const normal = await laboratory.analyse({ patient, depth: 150 });
    for (const isUnstable of [false, true]) {
      const alone = await laboratory.analyse({
        patient,
        depth: 500,
        purity: 0.2,
        unstableShare: isUnstable ? UNSTABLE_SHARE : 0,
      });
      for (const tumour of [alone, await laboratory.pair(alone, normal)])
        results.push({
          isPaired: tumour !== alone,
          isUnstable,
          found: (await laboratory.annotate(tumour, [], 20)).instability,
        });
    }
  }
  return [true, false].map((isPaired) => {
    const own = results.filter((each) => each.isPaired === isPaired);
    const range = (isUnstable: boolean) => {
      const percents = own.flatMap((each) =>
        each.isUnstable === isUnstable ? (each.found.msi_percent ?? NaN) : [],
      );
      return `${Math.min(...percents)}–${Math.max(...percents)}%`;
    };
    const right = own.filter(
      ({ isUnstable, found }) => found.biomarker === (isUnstable ? 'msi_high' : 'msi_stable'),
    );
    return {
      work: `Simulated stable and unstable repeats at 20% purity, ${isPaired ? 'with a normal' : 'alone'}`,
      target: 'Told apart',
      result: `${right.length} of ${own.length} right; unstable repeats ${range(false)} against ${range(true)}`,
      isMet: right.length === own.length,
    };
  });
}
