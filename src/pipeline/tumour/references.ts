// The laboratory's other samples, as one tumour may use them.
import { readFile } from 'node:fs/promises';
import type { Sex } from '../../core/analysis/kinds.js';
import type { Allele } from '../../core/variants/variant.js';
import { alleleCounter, type AlleleCount } from '../../genomics/background/profile.js';
import { backgroundOf, type Background } from '../../genomics/background/level.js';
import type { RepeatLengths } from '../../genomics/biomarkers/microsatellites.js';
import type { Fingerprint } from '../../genomics/quality/fingerprint.js';
import { fingerprintComparer } from '../../genomics/quality/relatedness.js';
import { COUNT_FILES, readCounts } from '../copy-number/files.js';
import { QC_FILES } from '../qc/files.js';
import { PROFILE_FILES, readProfile, type ReadProfile } from './profile.js';

/** The path of one of an analysis's files; undefined if it has none of that name, or has been purged. */
export type FindFile = (name: string) => Promise<string | undefined>;

export interface OfferedSample {
  find: FindFile;
  sex: Sex;
  isNormal: boolean;
}

export type ReferenceSample = OfferedSample & { counts: Uint32Array };

/**
 * One normal and one tumour of each other person. A sample that nobody has linked to its patient is known by its
 * genotypes, and a copy of the same reads by its counts.
 */
export async function distinctPeople(
  own: OfferedSample,
  offered: OfferedSample[],
): Promise<ReferenceSample[]> {
  const samples: (ReferenceSample & { fingerprint: Fingerprint })[] = [];
  for (const sample of [own, ...offered]) {
    const counts = await sample.find(COUNT_FILES.counts);
    const fingerprint = await sample.find(QC_FILES.fingerprint);
    if (!counts || !fingerprint) continue;
    samples.push({
      ...sample,
      counts: await readCounts(counts),
      fingerprint: JSON.parse(await readFile(fingerprint, 'utf8')) as Fingerprint,
    });
  }
  const compare = await fingerprintComparer(samples, ({ fingerprint }) => fingerprint);
  const repeatsEarlier = (sample: (typeof samples)[number], at: number) =>
    samples
      .slice(0, at)
      .filter((other, index) => index === 0 || other.isNormal === sample.isNormal)
      .some(
        (other) =>
          /same/.test(compare(sample, other).relation) ||
          (other.counts.length > 1 && other.counts.every((count, bin) => count === sample.counts[bin])),
      );
  return samples.filter((sample, at) => at > 0 && !repeatsEarlier(sample, at));
}

export interface Learnt {
  /** In the order of the alleles. */
  backgrounds: (Background | null)[];
  /** Of each normal. */
  repeats: RepeatLengths[][];
  normals: number;
  tumours: number;
}

/** One profile is in memory at a time. */
export async function learnFrom(references: OfferedSample[], alleles: Allele[]): Promise<Learnt> {
  const counts = alleles.map(() => ({ normals: [] as AlleleCount[], tumours: [] as AlleleCount[] }));
  const learnt = { repeats: [] as RepeatLengths[][], normals: 0, tumours: 0 };
  for (const reference of references) {
    const path = await reference.find(PROFILE_FILES.own);
    if (!path) continue;
    const profile = await readProfile<ReadProfile>(path);
    const pool = reference.isNormal ? 'normals' : 'tumours';
    const countOf = alleleCounter(profile);
    alleles.forEach((allele, at) => {
      const count = countOf(allele);
      if (count) counts[at]![pool].push(count);
    });
    if (reference.isNormal) learnt.repeats.push(profile.repeats);
    learnt[pool]++;
  }
  return { ...learnt, backgrounds: counts.map(({ normals, tumours }) => backgroundOf(normals, tumours)) };
}
