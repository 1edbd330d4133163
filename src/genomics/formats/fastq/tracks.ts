import { InputError } from '../../../core/errors.js';
import type { FileSource } from '../../decoding/bytes.js';
import { readFastq, type FastqRecord } from './records.js';

/** Some tools number mates as `name.1` and `name.2`, or with an underscore. */
const MATE_NUMBER = /[._][1-4]$/;

function checkNames(batches: FastqRecord[][], files: FileSource[], recordsBefore: number): void {
  const first = batches[0]!;
  for (let track = 1; track < batches.length; track++) {
    batches[track]!.forEach(({ name: otherName }, at) => {
      const { name } = first[at]!;
      if (name === otherName) return;
      const isNumbered = name.at(-1) === '1' && MATE_NUMBER.test(name) && MATE_NUMBER.test(otherName);
      if (isNumbered && name.slice(0, -1) === otherName.slice(0, -1)) return;
      const file = files[0]!.name;
      const otherFile = files[track]!.name;
      throw new InputError('fastq:differentNames', {
        file,
        otherFile,
        name,
        otherName,
        record: recordsBefore + at + 1,
      });
    });
  }
}

/**
 * Reads the files of one lane in step: each batch has the same reads from every file, in the files' order.
 * Files whose reads differ in name or number are an error.
 */
export async function* readInStep(files: FileSource[]): AsyncIterable<FastqRecord[][]> {
  const readers = files.map((file) => readFastq(file)[Symbol.asyncIterator]());
  const waiting: FastqRecord[][] = files.map(() => []);
  let count = 0;
  try {
    for (;;) {
      for (const [track, reader] of readers.entries()) {
        if (waiting[track]!.length > 0) continue;
        const next = await reader.next();
        if (!next.done) waiting[track] = next.value;
      }
      const size = Math.min(...waiting.map(({ length }) => length));
      if (size === 0) break;
      const batches = waiting.map((records) => records.splice(0, size));
      checkNames(batches, files, count);
      count += size;
      yield batches;
    }
    const longer = files.find((_, track) => waiting[track]!.length > 0);
    const shorter = files.find((_, track) => waiting[track]!.length === 0);
    if (longer && shorter)
      throw new InputError('fastq:differentCounts', {
        file: shorter.name,
        otherFile: longer.name,
        records: count,
      });
  } finally {
    await Promise.all(readers.map((reader) => reader.return?.()));
  }
}

/** Parts a file that holds both mates of each pair, one after the other. */
export async function* readInterleaved(file: FileSource): AsyncIterable<FastqRecord[][]> {
  let waiting: FastqRecord[] = [];
  let count = 0;
  for await (const batch of readFastq(file)) {
    const records = waiting.concat(batch);
    waiting = records.splice(records.length - (records.length % 2));
    const mates = [0, 1].map((mate) => records.filter((_, at) => at % 2 === mate));
    const unpaired = mates[0]!.findIndex(({ name }, at) => name !== mates[1]![at]!.name);
    if (unpaired >= 0)
      throw new InputError('fastq:noMate', { file: file.name, record: count + 2 * unpaired + 1 });
    count += records.length;
    yield mates;
  }
  if (waiting.length > 0) throw new InputError('fastq:noMate', { file: file.name, record: count + 1 });
}
