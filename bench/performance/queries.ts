import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { BUILT_IN_PRESETS } from '../../src/core/filter/presets.js';
import { importedSample, openLaboratory, projectNamed, type Laboratory } from './laboratory.js';
import {
  duration,
  interleave,
  median,
  millisecondsOf,
  peakMegabytes,
  quantile,
  spread,
  type Row,
} from './measure.js';
import { bcftools, inFolder } from './population.js';

const rare = (under: number, set = 'g') =>
  `(INFO/VARYA_gnomad_${set}_max="." || INFO/VARYA_gnomad_${set}_max<${under})`;
const DAMAGING = 'INFO/ANN~"|HIGH|\\||MODERATE|"';
const PATHOGENIC = 'INFO/VARYA_clinvar_CLNSIG="Pathogenic"';
const GENES = Array.from({ length: 100 }, (_, at) => `SYN${1 + at * 197}`);
const inGenes = (genes: string[]) => `INFO/ANN~"${genes.map((gene) => `|${gene}|`).join('\\|')}"`;

/** bcftools cannot say that a change which damages one gene does not count for that gene's neighbour. */
const isNotNeighbours = (genes: string[]) => (line: string) => {
  const damaged = /\|(?:HIGH|MODERATE)\|(\w+)/.exec(line)?.[1];
  return damaged === undefined || genes.includes(damaged);
};

/** Each filter with its twin for bcftools. Both must count the same variants. */
export const FILTERS: [ours: string, theirs: string, isCounted?: (line: string) => boolean][] = [
  ['impact >= MODERATE and gnomad_g_max < 0.01', `${DAMAGING} && ${rare(0.01)}`],
  ['impact >= HIGH', 'INFO/ANN~"|HIGH|"'],
  ['is pathogenic', PATHOGENIC],
  ['gene = SYN1000', inGenes(['SYN1000']), isNotNeighbours(['SYN1000'])],
  ['gene in @panel and gnomad_g_max < 0.01', `${inGenes(GENES)} && ${rare(0.01)}`, isNotNeighbours(GENES)],
  [
    'gnomad_g_max < 0.001 and read_depth >= 20 and filter = PASS',
    `${rare(0.001)} && FMT/DP>=20 && FILTER="PASS"`,
  ],
  ['hz = hom and impact >= MODERATE and gnomad_g_max < 0.05', `GT="AA" && ${DAMAGING} && ${rare(0.05)}`],
  [
    'func = missense_variant and not clinvar = benign',
    'INFO/ANN~"missense_variant" && INFO/VARYA_clinvar_CLNSIG!="Benign"',
  ],
  ['chrom = syn7 and pos >= 1000000 and pos <= 3000000', 'CHROM="syn7" && POS>=1000000 && POS<=3000000'],
  [
    BUILT_IN_PRESETS[0]!.filter,
    `${PATHOGENIC} || (${rare(0.01)} && ${rare(0.01, 'e')} && FILTER="PASS" && (INFO/ANN~"|HIGH|\\||MODERATE|\\|splice_" || INFO/VARYA_combined_func~"missense\\|stop_[gl]"))`,
  ],
];

interface Subject {
  laboratory: Laboratory;
  sample_id: number;
  /** The annotated VCF that the server made. */
  vcf: string;
}

export async function withSample<Result>(
  file: string,
  work: (subject: Subject) => Promise<Result>,
): Promise<Result> {
  const laboratory = await openLaboratory('queries');
  try {
    const { api } = laboratory.client;
    const sample_id = await importedSample(laboratory, await projectNamed(laboratory, 'Queries'), file);
    if ((await api.geneLists.list()).count === 0) await api.geneLists.create({ name: 'panel', genes: GENES });
    const vcf = inFolder(`${file}.annotated.vcf.gz`);
    await pipeline(
      (await api.analyses.file({ id: sample_id, name: 'variants.vcf.gz' })).body,
      createWriteStream(vcf),
    );
    return await work({ laboratory, sample_id, vcf });
  } finally {
    await laboratory.close();
  }
}

const RUNS_EACH = 5;

/** bcftools takes many seconds over a genome, so it runs `peerRuns` times where Varya runs five times as often. */
function filters(
  file: string,
  title: string,
  peerRuns: number,
  target: { times: number; p95Ms: number },
): Promise<Row[]> {
  return withSample(file, async ({ laboratory: { client }, sample_id, vcf }) => {
    const [ours, theirs] = [[] as number[], [] as number[]];
    let total = 0;
    for (const [filter, expression, isCounted = () => true] of FILTERS) {
      const page = () => client.api.variants.list({ sample_id, filter });
      const first = await page();
      const [own, peer] = [[] as number[], [] as number[]];
      for (let run = 0; run < peerRuns; run++) {
        let found = '';
        peer.push(await millisecondsOf(() => (found = bcftools('view', '-H', '-i', expression, vcf))));
        const count = found.split('\n').slice(0, -1).filter(isCounted).length;
        if (count !== first.count)
          throw new Error(`Varya counts ${first.count} and bcftools ${count}: ${filter}`);
        own.push(...(await interleave({ page }, RUNS_EACH)).page);
      }
      console.error(`${spread(own)} against ${spread(peer)}, ${first.count} rows: ${filter.slice(0, 70)}`);
      total = first.total;
      ours.push(...own);
      theirs.push(...peer);
    }
    const [times, p95] = [median(theirs) / median(ours), quantile(ours, 0.95)];
    return [
      {
        work: `First page and count of 10 filters, ${title} of ${total.toLocaleString('en')} variants`,
        ours: `${spread(ours)}, p95 ${duration(p95)}: ${times.toFixed(1)}× faster`,
        peer: `\`bcftools view -i\`: ${spread(theirs)}`,
        target: `≥ ${target.times}×; p95 about ${target.p95Ms} ms`,
        holds: times >= target.times && p95 <= target.p95Ms,
      },
    ];
  });
}

export const exome = (): Promise<Row[]> => filters('exome', 'exome', 3, { times: 10, p95Ms: 150 });
export const genome = (): Promise<Row[]> => filters('whole', 'genome', 1, { times: 50, p95Ms: 500 });

const PEOPLE = 20;
/** A person reads a page for a few seconds before changing the filter. All start in the same instant. */
const READING_MS = { least: 1000, most: 5000 };

export function crowd(): Promise<Row[]> {
  return withSample('exome', async ({ laboratory, sample_id }) => {
    const project = await projectNamed(laboratory, 'Busy');
    let isBusy = true;
    const analyses = (async () => {
      for (let count = 0; count < 3; count++)
        await importedSample(laboratory, project, 'exome', `busy ${Date.now()}`);
    })().finally(() => (isBusy = false));
    const [times, errors] = [[] as number[], [] as unknown[]];
    async function person(number: number) {
      for (let step = number; isBusy; step++) {
        const [filter] = FILTERS[step % FILTERS.length]!;
        times.push(
          await millisecondsOf(() =>
            laboratory.client.api.variants
              .list({ sample_id, filter })
              .catch((error: unknown) => errors.push(error)),
          ),
        );
        await new Promise((resolve) =>
          setTimeout(resolve, READING_MS.least + ((step * 7919) % (READING_MS.most - READING_MS.least))),
        );
      }
    }
    await Promise.all([analyses, ...Array.from({ length: PEOPLE }, (_, number) => person(number))]);
    const p95 = quantile(times, 0.95);
    const ours = `${times.length} queries, ${errors.length} errors, ${spread(times)}, p95 ${duration(p95)}`;
    return [
      {
        work: `${PEOPLE} people filtering an exome while analyses run`,
        ours,
        peer: '',
        target: 'No error; p95 under 1 s',
        holds: errors.length === 0 && p95 < 1000,
      },
    ];
  });
}

const EXPORTED = [
  'chrom',
  'pos',
  'ref',
  'alt',
  'gene',
  'transcript',
  'cdna',
  'protein',
  'func',
  'impact',
  'gnomad_g_max',
  'clinvar_CLNSIG',
  'hz',
  'read_depth',
  'allele_depth',
];
const FORMAT =
  '%CHROM\t%POS\t%REF\t%ALT\t%INFO/ANN\t%INFO/VARYA_gnomad_g_max\t%INFO/VARYA_clinvar_CLNSIG[\t%GT\t%DP\t%AD]\n';

export function exporting(): Promise<Row[]> {
  return withSample('whole', async ({ laboratory: { client, pid }, sample_id, vcf }) => {
    const output = inFolder('export.tsv');
    const download = async (filter?: string) =>
      pipeline(
        (await client.api.variants.download({ sample_id, filter, columns: EXPORTED })).body,
        createWriteStream(output),
      );
    const tenth = await peakMegabytes(pid, () => download('chrom in (syn1, syn2)'));
    const whole = await peakMegabytes(pid, () => download());
    const times = await interleave(
      { ours: () => download(), peer: () => bcftools('query', '-f', FORMAT, '-o', output, vcf) },
      3,
    );
    return [
      {
        work: 'Export of the genome, 15 columns',
        ours: `${spread(times.ours)}; the server holds ${whole} MB, and ${tenth} MB for a tenth of the rows`,
        peer: `\`bcftools query\`: ${spread(times.peer)}`,
        target: 'No slower; memory does not grow with the rows',
        holds: median(times.ours) <= median(times.peer) && whole < 1.25 * tenth,
      },
    ];
  });
}
