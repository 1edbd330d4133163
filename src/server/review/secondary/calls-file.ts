// A result's VCF files, without what a patient has declined to know.
import { rm } from 'node:fs/promises';
import { readLines } from '../../../genomics/decoding/lines.js';
import { TabixWriter, VCF_LAYOUT, type PlacedLine } from '../../../genomics/formats/tabix/tabix-writer.js';
import { digestOf } from '../../platform/digest.js';
import type { Services } from '../../platform/services.js';
import { derivedPrefix } from '../../results/parquet/derived.js';
import { resultFileKey, type AnalysedSample } from '../../results/published/results.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { hiddenRows, type HiddenRow } from './declined.js';

type Reader = Pick<Services, 'config' | 'db' | 'storage' | 'variants'>;

const VCF_NAME = /^(.*\.vcf\.gz)(\.tbi)?$/;

const placeOf = (chrom: string, pos: number | string, ref: string) =>
  `${canonicalContig(chrom)} ${pos} ${ref}`;

async function copyWithout(
  hidden: HiddenRow[],
  from: string,
  to: string,
  signal: AbortSignal,
): Promise<void> {
  const altsAt = new Map<string, string[]>();
  for (const { chrom, pos, ref, alt } of hidden)
    altsAt.set(placeOf(chrom, pos, ref), [...(altsAt.get(placeOf(chrom, pos, ref)) ?? []), alt]);
  let header = '';
  let writer: TabixWriter | undefined;
  try {
    for await (const { lines } of readLines({ path: from, name: from })) {
      signal.throwIfAborted();
      const kept: PlacedLine[] = [];
      for (const text of lines) {
        if (text.startsWith('#')) {
          header += `${text}\n`;
          continue;
        }
        const [chrom = '', pos = '', , ref = '', alts = '', , , info = ''] = text.split('\t', 8);
        if (altsAt.get(placeOf(chrom, pos, ref))?.some((alt) => alts.split(',').includes(alt))) continue;
        const start = Number(pos) - 1;
        const end = Math.max(start + ref.length, Number(/(?:^|;)END=(\d+)/.exec(info)?.[1] ?? 0));
        kept.push({ chrom, start, end, text });
      }
      if (kept.length > 0) await (writer ??= await TabixWriter.create(to, VCF_LAYOUT, header)).write(kept);
    }
    await (writer ??= await TabixWriter.create(to, VCF_LAYOUT, header)).finish();
  } finally {
    await writer?.close();
  }
}

/** As `resultFileKey`. A copy is made once for each set of hidden rows, and kept with the result. */
export async function shownFileKey(services: Reader, result: AnalysedSample, name: string): Promise<string> {
  const { storage, variants } = services;
  const stored = resultFileKey(result, name);
  const [, vcf, index = ''] = VCF_NAME.exec(name) ?? [];
  const hidden = vcf ? await hiddenRows(services, result) : [];
  if (!vcf || hidden.length === 0) return stored;
  const key = `${derivedPrefix(result.run.storage_prefix)}/shown-${digestOf(hidden).slice(0, 32)}.${vcf}`;
  await variants.background.run(key, async (signal) => {
    if ((await storage.size(`${key}.tbi`)) !== null) return;
    const path = await variants.temporaryPath();
    try {
      await copyWithout(hidden, await storage.localPath(resultFileKey(result, vcf)), path, signal);
      await storage.moveIn(key, path);
      await storage.moveIn(`${key}.tbi`, `${path}.tbi`);
    } finally {
      for (const each of [path, `${path}.tbi`]) await rm(each, { force: true });
    }
  });
  return key + index;
}
