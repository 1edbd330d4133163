import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ruleOf, SECONDARY_GENES } from '../../src/genomics/secondary/list.js';
import { genesNamedIn, genesOfFields } from '../../src/genomics/secondary/referral.js';
import { reportable } from '../../src/genomics/secondary/rules.js';
import { sharedData } from '../support/files.js';

const PUBLISHED = sharedData('acmg/secondary-findings.tsv');

describe("the ACMG's list", () => {
  it.runIf(existsSync(PUBLISHED))('has the published genes, each with its rule', () => {
    const rows = readFileSync(PUBLISHED, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split('\t'));
    const rule = (text) =>
      /C282Y/.test(text)
        ? 'c282y'
        : /truncating/.test(text)
          ? 'truncating'
          : /2 (het|var)/.test(text)
            ? 'two_alleles'
            : 'any';
    expect(Object.fromEntries(SECONDARY_GENES.map((gene) => [gene, ruleOf(gene)]))).toEqual(
      Object.fromEntries(rows.map(([gene, , , , report]) => [gene, rule(report)])),
    );
  });

  const call = (hz, { isKnown = true, worst_impact = 'MODERATE', cdna = 'c.1A>G' } = {}) => ({
    row: { id: '', hz, cdna, worst_impact },
    isKnown,
  });
  const novelStop = call('het', { isKnown: false, worst_impact: 'HIGH' });
  it.each([
    ['BRCA1', [call('het'), novelStop], 2],
    ['MYH7', [novelStop], 0],
    ['ATP7B', [call('het')], 0],
    ['ATP7B', [call('het'), novelStop], 2],
    ['ATP7B', [call('hom')], 1],
    ['ABCD1', [call('hemi')], 1],
    ['ABCD1', [call('het')], 0],
    ['OTC', [call('het')], 1],
    ['TTN', [call('het'), novelStop], 1],
    ['HFE', [call('het', { cdna: 'c.845G>A' }), call('hom', { cdna: 'c.187C>G' })], 0],
    ['HFE', [call('hom', { cdna: 'c.845G>A', isKnown: false })], 1],
  ])('applies the rule of %s', (gene, calls, count) => expect(reportable(gene, calls)).toHaveLength(count));
});

describe('a referral', () => {
  it.each([
    ['Breast ca., aged 34', 'BRCA2'],
    ['Рак яичников', 'BRCA1'],
    ['C50.9', 'PALB2'],
    ['Osteosarcoma', 'TP53'],
    ['Long-QT', 'KCNH2'],
    ['Врождённая миопатия', 'RYR1'],
    ['Infantile spasms; seizures', 'TSC2'],
    ['Tall stature', 'FBN1'],
    ['Hepatomegaly', 'ATP7B'],
  ])('of "%s" concerns %s', (text, gene) => expect(genesOfFields(text)).toContain(gene));

  it('of epilepsy concerns no gene of breast cancer, and an unknown one says nothing', () => {
    for (const text of [
      'Epileptic encephalopathy',
      'Эпилепсия',
      'Epilepsy. No family history of cancer',
      'Судороги, онкоанамнез не отягощён',
    ])
      expect(genesOfFields(text)).not.toContain('BRCA1');
    expect(genesOfFields('Second opinion')).toBeNull();
  });

  it('names genes as people write them', () => {
    expect(genesNamedIn('brca1/2, MLH1:c.1A>G; (TP53) TTNX')).toEqual([
      'BRCA1',
      'BRCA2',
      'MLH1',
      'TP53',
      'TTNX',
    ]);
  });
});
