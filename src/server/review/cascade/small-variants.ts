// What a sample's calls, reads or VCFs say of a change that is spelt out in bases.
import { writeFile } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import { ANSWER_GROUNDS } from '../../../core/contract/cascade.js';
import { isSequenceAllele } from '../../../core/findings/small-variant.js';
import { VERSION } from '../../../core/node/package.js';
import { type Allele, canonicalContig } from '../../../core/variants/variant.js';
import type { Support } from '../../../genomics/inheritance/genotype.js';
import { groundOfSmallVariant } from '../../../genomics/inheritance/presence.js';
import { isPassing } from '../../../genomics/quality/call-stats.js';
import { fromJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { coverageRows, hasCoverage } from '../../results/coverage/examined-genes.js';
import { referenceOf, withAnnotator } from '../../results/genes/annotators.js';
import { derivedPrefix } from '../../results/parquet/derived.js';
import { readParquet } from '../../results/parquet/duckdb.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { relatedKeys } from '../../results/variants/related-keys.js';
import { parquetPath } from '../../results/variants/variant-view.js';
import { importedVcf, supportInVcfs } from '../families/stated.js';
import { countsIn } from '../series/counts.js';
import { type Reading, byCall, callsAround } from './calls.js';
import type { Asked } from './question.js';

/** A genome's gVCF takes minutes to read through, and a draft asks each time that it is opened. */
async function statedAt(
  context: VariantReader,
  result: AnalysedSample,
  alleles: Asked[],
): Promise<Record<string, Support | undefined> | undefined> {
  const { storage, variants } = context;
  const vcf = await importedVcf(context, result);
  if (!vcf) return undefined;
  const reference = await referenceOf(context, result.sample);
  const digest = digestOf([VERSION, alleles.map(({ id }) => id)]).slice(0, 32);
  const key = `${derivedPrefix(result.run.storage_prefix)}/stated-${digest}.json`;
  const supports = await variants.background.run(key, async (signal) => {
    if ((await storage.size(key)) !== null) return (await json(await storage.read(key))) as Support[];
    const read = await withAnnotator(context, reference, ({ genome }) =>
      supportInVcfs(context, vcf, { alleles, genome, signal }),
    );
    if (read.length > 0) {
      const path = await variants.temporaryPath();
      await writeFile(path, JSON.stringify(read));
      await storage.moveIn(key, path);
    }
    return read;
  });
  return Object.fromEntries(alleles.map(({ id }, at) => [id, supports[at] ?? { alt: 0, depth: 0 }]));
}

/** A carrier's reads there may have gone to the other copy of the sequence, and left only the reference's. */
async function isHomologous(context: VariantReader, result: AnalysedSample, { chrom, pos, ref }: Allele) {
  if (!hasCoverage(result)) return false;
  for await (const gaps of coverageRows(context, result, 'gaps'))
    if (
      gaps.some(
        (gap) =>
          gap.reason === 'ambiguous' &&
          gap.chrom === chrom &&
          gap.start < pos - 1 + ref.length &&
          pos <= gap.end,
      )
    )
      return true;
  return false;
}

/** How far from the allele a call that holds it may begin. */
const MAX_SHIFT_BASES = 512;
/** Another codon can give the same residue. */
const CODON_REACH = 2;

export async function smallVariantReader(
  context: VariantReader,
  result: AnalysedSample,
  alleles: Asked[],
): Promise<(allele: Asked, isOfProtein: boolean) => Promise<Reading>> {
  const counts = await countsIn(context, result, alleles, (counting) => counting);
  const statements = alleles.length > 0 ? await statedAt(context, result, alleles) : undefined;
  const stored = readParquet([await parquetPath(context, result)]);
  const reference = () => referenceOf(context, result.sample);

  return async (allele, isOfProtein) => {
    const near = await callsAround(context, result, allele, MAX_SHIFT_BASES);
    const own = near.find(({ id }) => id === allele.id);
    const related =
      own && isPassing(own) ? [] : await relatedKeys(context, { stored, reference, wanted: [allele.id] });
    const holders = near.filter((call) => related.some(({ id }) => id === call.id));
    const [holder] = holders;
    if (holder && holders.every(isPassing)) return byCall('spelt_otherwise', holder);

    const call = own ?? holders.find((each) => !isPassing(each));
    const counted = counts?.[allele.id];
    const stated = statements?.[allele.id];
    const isMitochondrial = canonicalContig(allele.chrom) === 'MT';
    const ground = groundOfSmallVariant({
      call,
      counted,
      stated,
      minDepth: fromJson(result.analysis.panel_settings).min_depth,
      isMixture: isMitochondrial || result.sample.type_vc === 'somat',
    });
    if (call && (isPassing(call) || !counted)) return byCall(ground, call);

    const reads = {
      allele_depth: counted?.carriers ?? stated?.alt,
      read_depth: counted?.depth ?? stated?.depth,
    };
    if (ANSWER_GROUNDS[ground] !== 'absent') return { ground, call, ...reads };
    if (await isHomologous(context, result, allele)) return { ground: 'homologous' };
    const [inCodon] = isOfProtein
      ? (await callsAround(context, result, allele, CODON_REACH)).filter(isSequenceAllele)
      : [];
    return inCodon ? { ground: 'other_change', call: inCodon } : { ground, ...reads, limit: counted?.limit };
  };
}
