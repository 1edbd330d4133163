import { truncateSync } from 'node:fs';
import { expect, it } from 'vitest';
import { alignmentMegabytes, requireMemory } from '../../src/pipeline/align/memory.js';
import { countKey } from '../../src/pipeline/copy-number/files.js';
import { scratchFile } from '../support/files.js';

const path = scratchFile('human.fa', '');
truncateSync(path, 3.1e9);
const reference = { name: 'human', assembly: 'GRCh38', fasta: { path, sha256: '' } };

it('refuses at once to align to a human genome in 8 GB, and names the profile that fits', async () => {
  expect(await alignmentMegabytes({ profile: 'standard', reference })).toBeGreaterThan(16_000);
  await expect(requireMemory({ profile: 'standard', reference }, 8192)).rejects.toThrow(
    /has 8 GB.*profile bwa/,
  );
  await expect(requireMemory({ profile: 'standard', reference }, 16_384)).resolves.toBeUndefined();
  expect(await alignmentMegabytes({ profile: 'bwa', reference })).toBeLessThan(8192);
});

it('keeps the counts of the two aligners apart', () => {
  const keyOf = (profile) =>
    countKey(
      { reference, profile, input: { kind: 'fastq' }, panel: { preprocessing: {} } },
      { method: 'zond', bins: [{ chrom: 'chr1', start: 0, end: 100 }] },
    );
  expect(keyOf('fast')).toBe(keyOf('standard'));
  expect(keyOf('bwa')).not.toBe(keyOf('standard'));
});
