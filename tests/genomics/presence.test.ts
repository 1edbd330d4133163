import { describe, expect, it } from 'vitest';
import { judgeKnown } from '../../src/genomics/calling/known.js';
import { groundOfSmallVariant } from '../../src/genomics/inheritance/presence.js';

const reads = (carriers, depth, errorRate = 1e-3) => ({
  counted: judgeKnown({ carriers, depth }, errorRate),
});
const call = (filter, ab) => ({ call: { filter, ab } });

describe('a known variant', () => {
  it.each([
    ['no reads', reads(0, 0), 'no_reads'],
    ['16 reads of the reference', reads(0, 16), 'too_few_reads'],
    ['17 reads of the reference', reads(0, 17), 'reads'],
    ['one read in 20', reads(1, 20), 'too_few_reads'],
    ['one read in 40', reads(1, 40), 'reads'],
    ["less than the panel's depth", { ...reads(0, 25), minDepth: 30 }, 'too_few_reads'],
    ['6 reads in 200', reads(6, 200), 'trace'],
    ['6 reads in 200 of a tumour', { ...reads(6, 200), isMixture: true }, 'uncalled'],
    ["a carrier's reads outside the panel", reads(9, 20), 'uncalled'],
    ['slipped reads in a short repeat', reads(3, 200, 0.01), 'reads'],
    ['a repeat that slips as often as a carrier has it', reads(4, 40, 0.1), 'too_few_reads'],
    ['a passing call', call('PASS', 0.5), 'called'],
    ['a passing call at 8%', call('PASS', 0.08), 'low_level'],
    ['a call with strand bias', { ...call('strand_bias', 0.4), ...reads(16, 40) }, 'doubtful_call'],
    ['a weak call that the reads bear out', { ...call('low_quality', 0.5), ...reads(6, 12) }, 'uncalled'],
    ['a weak call that they do not', { ...call('low_quality', 0.1), ...reads(0, 40) }, 'doubtful_call'],
    ['removed reads', {}, 'reads_removed'],
    ['a silent VCF', { stated: { alt: 0, depth: 0 } }, 'not_stated'],
    ['a sure 0/0', { stated: { alt: 0, depth: 30 } }, 'stated'],
    ['an unsure 0/0', { stated: { alt: 0, depth: 30, isDoubtful: true } }, 'too_few_reads'],
    ['a 0/0 with 4 reads of it', { stated: { alt: 4, depth: 90 } }, 'trace'],
  ])('with %s', (_, evidence, ground) => {
    expect(groundOfSmallVariant({ minDepth: 10, isMixture: false, ...evidence })).toBe(ground);
  });
});
