// The molecules of one sample at variants that are known from others.
import { json } from 'node:stream/consumers';
import { writeFile } from 'node:fs/promises';
import { liftedBedName } from '../../../core/analysis/lift.js';
import { isSequenceAllele } from '../../../core/findings/small-variant.js';
import { VERSION } from '../../../core/node/package.js';
import type { Allele } from '../../../core/variants/variant.js';
import type { KnownCount } from '../../../genomics/calling/known.js';
import { placeOnGenome, readBed } from '../../../genomics/formats/bed.js';
import { countKnownVariants } from '../../../pipeline/count-known.js';
import { fromJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import type { Services } from '../../platform/services.js';
import type { AnalysisPayload } from '../../results/analyses/analysis-task.js';
import { referenceOf, withAnnotator } from '../../results/genes/annotators.js';
import { derivedPrefix } from '../../results/parquet/derived.js';
import { storedReadsOf, type AnalysedSample } from '../../results/published/results.js';
import { openStoredReads } from '../../results/stored-reads/open.js';

/** By the variant's key. */
export type Counts = Record<string, KnownCount | undefined>;

/** May give up on counts that are not ready in time. */
export type Wait = (counting: Promise<Counts>) => Promise<Counts | undefined>;

type Counter = Pick<Services, 'config' | 'db' | 'storage' | 'variants'>;

async function primersOf({ db }: Pick<Services, 'db'>, { analysis }: AnalysedSample) {
  const { payload } = await db
    .selectFrom('jobs')
    .select('payload')
    .where('id', '=', analysis.job_id)
    .executeTakeFirstOrThrow();
  const { method, panel } = (fromJson(payload) as AnalysisPayload).job;
  const lifted = liftedBedName('primers');
  if (method !== 'ampl' || !panel.primers) return null;
  if (!fromJson(analysis.files).includes(lifted)) return panel.primers;
  return { ...panel.primers, key: `${analysis.storage_prefix}/${lifted}`, link: null };
}

/**
 * Counts once, and keeps the counts with the result. The work goes on after the caller
 * has stopped waiting, so all that it needs of the database is read first.
 */
export async function countsIn(
  services: Counter,
  member: AnalysedSample,
  variants: (Allele & { id: string })[],
  wait: Wait,
): Promise<Counts | undefined> {
  const { storage } = services;
  const key = `${derivedPrefix(member.run.storage_prefix)}/known-${digestOf(VERSION).slice(0, 32)}.json`;
  const stored = async () =>
    (await storage.size(key)) === null ? {} : ((await json(await storage.read(key))) as Counts);
  const lacking = (counts: Counts) =>
    variants.filter((variant) => isSequenceAllele(variant) && !counts[variant.id]);
  const known = await stored();
  const reads = storedReadsOf(member);
  if (!reads || lacking(known).length === 0) return known;
  const reference = await referenceOf(services, member.sample);
  const primers = await primersOf(services, member);

  async function countLacking(signal: AbortSignal): Promise<Counts> {
    const counts = await stored();
    const wanted = lacking(counts);
    const alignments = await openStoredReads(services, reads!);
    const bed =
      primers &&
      (await readBed({ path: primers.link ?? (await storage.localPath(primers.key)), name: primers.name }));
    const counted = await withAnnotator(services, reference, ({ genome }) =>
      countKnownVariants(
        { alignments, primers: bed && placeOnGenome(bed, genome).regions },
        wanted,
        genome,
        signal,
      ),
    );
    wanted.forEach(({ id }, at) => (counts[id] = counted[at]));
    const path = await services.variants.temporaryPath();
    await writeFile(path, JSON.stringify(counts));
    await storage.moveIn(key, path);
    return counts;
  }
  async function countAll(): Promise<Counts> {
    // Work that is under way may be another request's, for other variants.
    for (;;) {
      const counts = await services.variants.background.run(key, countLacking);
      if (lacking(counts).length === 0) return counts;
    }
  }
  return wait(countAll());
}
