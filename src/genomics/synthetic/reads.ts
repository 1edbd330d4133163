import { closeSync, openSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { reverseComplement } from '../sequence.js';
import { makeLibrary, type LibraryOptions } from './library.js';
import { Random } from './random.js';

export interface SimulationOptions extends LibraryOptions {
  seed: number;
  /** The default is 150. */
  readLength?: number;
  /** The default is true. */
  paired?: boolean;
  /** Goes into the reads' names. The default is 1. */
  lane?: number;
}

export interface SimulatedRead {
  name: string;
  bases: string;
  /** Phred + 33. */
  qualities: string;
}

export interface SimulatedPair {
  R1: SimulatedRead;
  R2?: SimulatedRead;
  /** Duplicates share it, so a UMI can be derived from it. */
  molecule: number;
}

/** What a read runs into past a short insert: the TruSeq adapters, then the G that means no signal. */
export const ADAPTERS = { R1: 'AGATCGGAAGAGCACACGTCTGAACTCCAGTCA', R2: 'AGATCGGAAGAGCGTCGTGTAGGGAAAGAGTGT' };
/** The three quality bins of a NovaSeq. */
const QUALITIES = { poor: 11, fair: 25, good: 37 };
const ERROR_RATES = Array.from({ length: QUALITIES.good + 1 }, (_, quality) => 10 ** (-quality / 10));
const FLUSH_CHARACTERS = 1 << 22;

/** Poor bases grow commoner along the read, and each base is wrong as often as its quality says. */
export function sequence(random: Random, name: string, template: string, length: number): SimulatedRead {
  const bases = Buffer.from(template.slice(0, length).padEnd(length, 'G'), 'latin1');
  const qualities = Buffer.allocUnsafe(length);
  for (let cycle = 0; cycle < length; cycle++) {
    const poorShare = 0.01 + 0.04 * (cycle / length) * (cycle / length);
    const draw = random.fraction();
    const quality =
      draw < poorShare ? QUALITIES.poor : draw < 3 * poorShare ? QUALITIES.fair : QUALITIES.good;
    qualities[cycle] = quality + 33;
    if (random.chance(ERROR_RATES[quality]!))
      bases[cycle] = random.otherBase(String.fromCharCode(bases[cycle]!)).charCodeAt(0);
  }
  return { name, bases: bases.toString('latin1'), qualities: qualities.toString('latin1') };
}

/** Illumina-like reads of a library. The sequencer makes substitution errors only, and capture has no bias. */
export function* simulateReads(options: SimulationOptions): Iterable<SimulatedPair> {
  const { seed, readLength = 150, paired = true, lane = 1 } = options;
  const random = new Random(seed);
  let count = 0;
  for (const { bases, molecule } of makeLibrary(random, options, readLength * (paired ? 2 : 1))) {
    const name = `SYNTHETIC:${seed}:FLOWCELL:${lane}:1101:${count % 10_000}:${Math.floor(count++ / 10_000)}`;
    const R1 = sequence(random, name, bases + ADAPTERS.R1, readLength);
    const R2 = paired
      ? sequence(random, name, reverseComplement(bases) + ADAPTERS.R2, readLength)
      : undefined;
    yield { R1, R2, molecule };
  }
}

/** Writes gzipped FASTQ files and gives the number of pairs. Without an `R2` path, second reads are left out. */
export function writeFastq(pairs: Iterable<SimulatedPair>, paths: { R1: string; R2?: string }): number {
  const files = (['R1', 'R2'] as const).flatMap((track) => {
    const path = paths[track];
    return path ? [{ track, descriptor: openSync(path, 'w'), text: '' }] : [];
  });
  const flush = (file: (typeof files)[number]) => {
    writeFileSync(file.descriptor, gzipSync(file.text, { level: 1 }));
    file.text = '';
  };
  let count = 0;
  try {
    for (const pair of pairs) {
      count++;
      for (const file of files) {
        const read = pair[file.track];
        if (file.text.length > FLUSH_CHARACTERS) flush(file);
        if (read) file.text += `@${read.name} ${file.track[1]}:N:0:1\n${read.bases}\n+\n${read.qualities}\n`;
      }
    }
    files.forEach(flush);
  } finally {
    for (const { descriptor } of files) closeSync(descriptor);
  }
  return count;
}
