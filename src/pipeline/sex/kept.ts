// What an analysis keeps of X and Y from before the sex was applied, so that another sex needs no reads.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { CoverageRow } from '../../core/analysis/coverage.js';
import type { Sex } from '../../core/analysis/kinds.js';
import type { DraftCall } from '../../genomics/calling/block.js';
import type { DepthBySex } from '../../genomics/quality/target-depth.js';

interface Kept {
  /** Every call on X and Y, in the order of the VCF, and the sex that they and the depth show. */
  calls: { drafts: DraftCall[]; inferred: Sex };
  coverage: {
    gapsOnY: CoverageRow<'gaps'>[];
    requiredBases: { withY: number; withoutY: number };
    /** A result stored without these has one set of figures for either sex. */
    depth?: DepthBySex;
  };
}

export const KEPT_FILES = { calls: 'xy-calls.json.gz', coverage: 'xy-coverage.json.gz' } as const;

export async function keep<Part extends keyof Kept>(
  folder: string,
  part: Part,
  content: Kept[Part],
): Promise<void> {
  await writeFile(join(folder, KEPT_FILES[part]), await promisify(gzip)(JSON.stringify(content)));
}

export async function readKept<Part extends keyof Kept>(folder: string, part: Part): Promise<Kept[Part]> {
  const bytes = await promisify(gunzip)(await readFile(join(folder, KEPT_FILES[part])));
  return JSON.parse(bytes.toString()) as Kept[Part];
}
