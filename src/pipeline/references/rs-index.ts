import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Source } from '../../core/analysis/reference.js';
import { errorCode } from '../../core/errors.js';
import { canonicalContig, type Allele } from '../../core/variants/variant.js';
import { readLines } from '../../genomics/decoding/lines.js';
import { stampName } from '../../genomics/digest-cache.js';
import { IndexedFile } from '../../genomics/formats/tabix/indexed-file.js';
import { infoValue } from '../../genomics/formats/vcf/record.js';
import { buildOnce } from '../build-once.js';

/** Entries are dealt into files by their number. All of dbSNP then leaves 50 MB to look through for one. */
const BUCKETS = 256;
/** The rs number, the contig's index and the position, as unsigned 32-bit integers. */
const ENTRY_NUMBERS = 3;
const SPILL_ENTRIES = 1 << 20;

/** A whole gnomAD would take hours to read for its numbers; one cut to regions is quick. */
export const hasRsNumbers = ({ kind, regions }: Source): boolean =>
  kind === 'clinvar' || kind === 'dbsnp' || (kind.startsWith('gnomad') && regions !== undefined);

function numbersIn(cells: string[], { kind }: Source): number[] {
  const text =
    kind === 'clinvar' ? infoValue({ info: cells[7] ?? '' }, 'RS') : cells[2]?.match(/rs\d+/g)?.join();
  return text?.match(/\d+/g)?.map(Number) ?? [];
}

async function writeIndex(source: Source, folder: string, signal?: AbortSignal): Promise<void> {
  const contigs = new Map<string, number>();
  const buckets = Array.from({ length: BUCKETS }, (): number[] => []);
  let held = 0;
  const spill = async () => {
    for (const [bucket, numbers] of buckets.entries())
      if (numbers.length > 0)
        await appendFile(
          join(folder, String(bucket)),
          Buffer.from(Uint32Array.from(numbers.splice(0)).buffer),
        );
    held = 0;
  };
  for await (const { lines } of readLines({ path: source.path, name: source.path })) {
    signal?.throwIfAborted();
    for (const line of lines) {
      if (line.startsWith('#')) continue;
      const cells = line.split('\t', source.kind === 'clinvar' ? 8 : 3);
      for (const number of numbersIn(cells, source)) {
        if (!contigs.has(cells[0]!)) contigs.set(cells[0]!, contigs.size);
        buckets[number % BUCKETS]!.push(number, contigs.get(cells[0]!)!, Number(cells[1]));
        held++;
      }
    }
    if (held >= SPILL_ENTRIES) await spill();
  }
  await spill();
  await writeFile(join(folder, 'contigs'), [...contigs.keys()].map(canonicalContig).join('\n'));
}

/** Builds, once, the index from a source's rs numbers to their places. */
export async function prepareRsIndex(source: Source, home: string, signal?: AbortSignal): Promise<string> {
  const folder = join(home, 'cache/rs', await stampName([source.path]));
  return buildOnce(folder, (draft) => writeIndex(source, draft, signal), signal);
}

/** The alleles that a source gives an rs number, as it spells them. */
export async function allelesOfRs(number: number, source: Source, home: string): Promise<Allele[]> {
  const folder = await prepareRsIndex(source, home);
  const bytes = await readFile(join(folder, String(number % BUCKETS))).catch((error: unknown) => {
    if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  });
  const entries = new Uint32Array(Uint8Array.from(bytes).buffer);
  const places: number[] = [];
  for (let at = 0; at < entries.length; at += ENTRY_NUMBERS) if (entries[at] === number) places.push(at);
  if (places.length === 0) return [];

  const contigs = (await readFile(join(folder, 'contigs'), 'utf8')).split('\n');
  const file = await IndexedFile.open(source.path, source.index ?? `${source.path}.tbi`);
  const alleles: Allele[] = [];
  try {
    for (const at of places) {
      const chrom = contigs[entries[at + 1]!]!;
      const pos = entries[at + 2]!;
      await file.read(chrom, { start: pos - 1, end: pos }, (line) => {
        const cells = line.split('\t');
        if (!numbersIn(cells, source).includes(number)) return;
        for (const alt of cells[4]!.split(','))
          alleles.push({ chrom, pos: Number(cells[1]), ref: cells[3]!, alt });
      });
    }
  } finally {
    await file.close();
  }
  return alleles;
}
