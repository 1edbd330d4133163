import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Annotator } from '../../../src/genomics/annotation/annotator.js';
import { generateDemo } from '../../../src/pipeline/demo/generate.js';
import { resolveReference } from '../../../src/pipeline/references/registry.js';
import { scratch } from '../../support/files.js';

describe('generateDemo', async () => {
  const home = scratch();
  const demo = await generateDemo(home);

  it('writes the same bytes each time, and reuses them', async () => {
    const written = statSync(demo.fasta).mtimeMs;
    expect(await generateDemo(home)).toEqual(demo);
    expect(statSync(demo.fasta).mtimeMs).toBe(written);
    const again = await generateDemo(scratch());
    for (const name of readdirSync(demo.folder))
      expect(readFileSync(join(again.folder, name)).equals(readFileSync(join(demo.folder, name))), name).toBe(
        true,
      );
  });

  it('plants variants that annotation reads as they were meant', async () => {
    const { fasta, genes, clinvar } = demo;
    const annotator = await Annotator.open(
      await resolveReference(home, { reference: fasta, genes, clinvar }),
    );
    const planted = demo.samples.flatMap((sample) => sample.planted);
    const annotated = await annotator.annotate(planted).finally(() => annotator.close());
    expect(annotated).toMatchObject(
      planted.map(({ pos, ref, alt, gene, func, significance }) => ({
        allele: { pos, ref, alt },
        row: { gene, func: expect.stringContaining(func), clinvar_CLNSIG: significance },
      })),
    );
  });
});
