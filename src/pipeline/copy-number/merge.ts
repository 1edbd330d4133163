// Puts the calls from depth among a sample's other calls, in the genome's order.
import { createWriteStream } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { variantKey, type Call } from '../../core/variants/variant.js';
import type { DepthCall } from '../../genomics/copy-number/call.js';
import { depthEvents } from '../../genomics/copy-number/events.js';
import { readLines } from '../../genomics/decoding/lines.js';
import { readCalls } from '../../genomics/formats/vcf/calls.js';
import { infoValue, numberOrNull } from '../../genomics/formats/vcf/record.js';
import { formatCall } from '../../genomics/formats/vcf/write-calls.js';
import type { Genome } from '../../genomics/genome.js';
import { IntervalIndex, type Interval } from '../../genomics/intervals.js';
import type { BinsFile } from './files.js';

const GERMLINE_FILTERS = { homologous: 'Another gene shares the sequence of its targets' };

const sourceOf = (path: string) => ({ path, name: basename(path) });

async function callsTouching(path: string, spans: Interval[]): Promise<Call[]> {
  const index = new IntervalIndex(spans);
  const found: Call[] = [];
  for await (const calls of readCalls(sourceOf(path)))
    for (const call of calls)
      if (index.overlaps(call.chrom, call.pos - 1, call.end ?? call.pos - 1 + call.ref.length))
        found.push(call);
  return found;
}

/** Writes the VCF of `calls` to `output`, with the depth calls added to it or joined with its own. */
export async function mergeDepthCalls(
  depthCalls: DepthCall[],
  { bins, method }: BinsFile,
  genome: Genome,
  { calls, output }: { calls: string; output: string },
): Promise<void> {
  const spans = depthCalls.map(({ first, last }) => ({ ...bins[first]!, end: bins[last]!.end }));
  const { added, replaced } = depthEvents(depthCalls, {
    bins,
    method,
    genome,
    others: await callsTouching(calls, spans),
  });
  await mergeCalls({ added, replaced, filters: GERMLINE_FILTERS }, genome, { calls, output });
}

/** `added` are in the genome's order, and are used up. `filters` are the new names in FILTER, with their meanings. */
export async function mergeCalls(
  {
    added,
    replaced = new Map(),
    filters,
  }: { added: Call[]; replaced?: Map<Call, Call>; filters: Record<string, string> },
  genome: Genome,
  { calls, output }: { calls: string; output: string },
): Promise<void> {
  const definitions = Object.entries(filters).map(
    ([id, meaning]) => `##FILTER=<ID=${id},Description="${meaning}">\n`,
  );
  const replacements = new Map([...replaced].map(([earlier, later]) => [variantKey(earlier), later]));
  const replacedAt = new Set([...replaced.keys()].map(({ pos }) => pos));
  const order = new Map(genome.contigs.map(({ name }, at) => [name, at]));
  const isBefore = (event: Call, chrom: string, pos: number) =>
    (order.get(event.chrom)! - order.get(chrom)! || event.pos - pos) < 0;

  function linesFor(line: string): string {
    if (line.startsWith('#CHROM')) return `${definitions.join('')}${line}\n`;
    if (line.startsWith('#')) return `${line}\n`;
    const [chrom = '', position, , ref = '', alt = '', , , info = ''] = line.split('\t', 8);
    const pos = Number(position);
    let earlier = '';
    while (added[0] && isBefore(added[0], chrom, pos)) earlier += formatCall(added.shift()!);
    const own =
      replacedAt.has(pos) &&
      replacements.get(variantKey({ chrom, pos, ref, alt, end: numberOrNull(infoValue({ info }, 'END')) }));
    return earlier + (own ? formatCall(own) : `${line}\n`);
  }
  async function* text() {
    for await (const { lines } of readLines(sourceOf(calls))) yield lines.map(linesFor).join('');
    yield added.map((event) => formatCall(event)).join('');
  }
  await pipeline(text(), createWriteStream(output));
}
