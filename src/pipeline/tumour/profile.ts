// What an analysis keeps of its reads for a tumour's background and biomarkers, its own or another's.
import { readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { gunzip, gzip } from 'node:zlib';
import type { AlleleProfile, DepthProfile } from '../../genomics/background/profile.js';
import type { RepeatLengths } from '../../genomics/biomarkers/microsatellites.js';

export const PROFILE_FILES = { own: 'read-profile.bin', normal: 'normal-profile.bin' } as const;

export interface ReadProfile extends AlleleProfile {
  repeats: RepeatLengths[];
}

/** A tumour keeps this of its normal, whose alleles are no part of it. `counts` are of the tumour's own bins. */
export interface NormalProfile extends DepthProfile {
  repeats: RepeatLengths[];
  counts: Uint32Array;
}

/** Node keeps its serialisation readable by later versions. */
export async function writeProfile(path: string, profile: ReadProfile | NormalProfile): Promise<void> {
  await writeFile(path, await promisify(gzip)(serialize(profile), { level: 1 }));
}

export async function readProfile<Profile extends ReadProfile | NormalProfile>(
  path: string,
): Promise<Profile> {
  return deserialize(await promisify(gunzip)(await readFile(path))) as Profile;
}
