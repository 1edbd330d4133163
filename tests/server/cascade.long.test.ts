import { beforeAll, describe, expect, it } from 'vitest';
import { demoServer } from '../support/demo.js';

let api, samples;
const ask = async ({ id }, variant) => (await api.cascade.ask({ id, variant })).results[0];
const passing = async ({ id }, filter) =>
  (await api.variants.list({ sample_id: id, filter: `filter = PASS and ${filter}` })).results;

beforeAll(async () => {
  const server = await demoServer();
  ({ api } = await server.as());
  ({ samples } = server.demo);
});

describe('a sequenced sample', () => {
  it("has or lacks each of a relative's indels and rare variants, by its own reads", async () => {
    const { father, mother } = samples;
    const hers = new Set((await passing(mother, 'kind = small')).map(({ id }) => id));
    const his = await passing(father, 'kind = small and read_depth >= 40');
    const asked = [
      ...his.filter(({ ref, alt }) => ref.length !== alt.length).slice(0, 6),
      ...his.slice(0, 8),
    ];
    await api.samples.update({ id: mother.id, familial_variants: asked.map(({ id }) => id) });
    const { results } = await api.cascade.ask({ id: mother.id });
    expect(results.map(({ ground }) => ground)).toEqual(
      results.map(({ key }) => (hers.has(key) ? 'called' : 'reads')),
    );
    expect(results.filter(({ state }) => state === 'absent').length).toBeGreaterThan(2);
  });

  it('cannot tell where it has few reads, or no result', async () => {
    const [{ id, chrom }] = await passing(samples.father, 'kind = small');
    expect(await ask(samples.mother, `${chrom}:g.5del`)).toMatchObject({
      state: 'not_assessable',
      ground: 'too_few_reads',
    });
    expect(await ask(samples.unanalysed, id)).toMatchObject({
      state: 'not_assessable',
      ground: 'not_analysed',
    });
  });

  it("is asked about a relative's deletion", async () => {
    const [{ id }] = await passing(samples.deletion, 'kind = structural');
    expect(await ask(samples.deletion, id)).toMatchObject({ state: 'present', zygosity: 'het' });
    expect((await ask(samples.mother, id)).state).not.toBe('present');
  });
});
