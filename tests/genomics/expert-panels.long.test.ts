import { describe, expect, it } from 'vitest';
import { agreement, judgeAsPanels, opposites } from '../../bench/acmg/panels.js';
import { hasSharedData, scratch, sharedData } from '../support/files.js';

// The run also fails if any of the panels' records, which have no coordinates, is not placed on its variant.
describe.runIf(hasSharedData)("against ClinGen's expert panels", () => {
  it('agrees on 42% of the nuclear variants, and is opposite on none', async () => {
    const { byGene } = await judgeAsPanels(sharedData(), scratch(), false);
    expect(byGene).toHaveLength(193);
    expect(agreement(byGene)).toBeGreaterThanOrEqual(0.42);
    expect(opposites(byGene)).toEqual([]);
  });

  it("follows the mitochondrion's own rules", async () => {
    const { byGene } = await judgeAsPanels(sharedData(), scratch(), true);
    expect(opposites(byGene)).toEqual([]);
    const suggested = byGene.flatMap(({ suggestedCodes }) => suggestedCodes);
    expect(suggested).toEqual(expect.arrayContaining(['PVS1', 'PM5', 'BP7']));
    expect(suggested.filter((code) => ['PM1', 'PP2', 'BP1'].includes(code))).toEqual([]);
  });
});
