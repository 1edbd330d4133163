import { describe, expect, it } from 'vitest';
import { interpretationSettingsSchema } from '../../../src/core/contract/interpretation.js';
import {
  CANDIDATE_COLUMNS,
  judgeCall,
  qcObstacles,
} from '../../../src/server/review/interpretation/rules.js';

const [BENIGN, LIKELY, PATHOGENIC] = ['CLASS1_BENIGN', 'CLASS4_LIKELYPATHOGINIC', 'CLASS5_PATHOGENIC'];
const [IN, OUT] = [[], undefined];
const CALL = {
  ...Object.fromEntries(CANDIDATE_COLUMNS.map((key) => [key, null])),
  ...{ read_depth: 20, ab: 0.3, filter: 'PASS', technical_artifact: false },
};
const own = { xMD: PATHOGENIC };
const clinvar = { clinvar_CLNSIG: 'Pathogenic,_low_penetrance|risk_factor' };
const conflicting = (clinvar_CLNSIGCONF) => ({
  clinvar_CLNSIG: 'Conflicting_classifications_of_pathogenicity',
  clinvar_CLNSIGCONF,
});

describe('a call', () => {
  it.each([
    [own, {}, IN],
    [own, { report_source: 'clinvar' }, OUT],
    [own, { report_include_pathogen_classes: [LIKELY] }, OUT],
    [clinvar, {}, IN],
    [clinvar, { report_source: 'databases' }, OUT],
    [{ ...clinvar, xMD: 'NOCLASS' }, {}, IN],
    [{ ...clinvar, xMD: BENIGN }, {}, ['conflict']],
    [{ ...own, clinvar_CLNSIG: 'Benign' }, {}, IN],
    [{ ...own, xMD_conflict: `${PATHOGENIC}&${BENIGN}` }, {}, ['conflict']],
    [{ ...own, xMD_conflict: `${PATHOGENIC}&${LIKELY}` }, {}, IN],
    [conflicting('Pathogenic(3)|Uncertain_significance(1)'), {}, ['conflict']],
    [conflicting('Benign(3)|Uncertain_significance(1)'), {}, OUT],
    [own, { report_low_rd: 20, report_low_ab: 0.3 }, IN],
    [own, { report_low_rd: 21, report_low_ab: 0.31 }, ['low_rd', 'low_ab']],
    [{ ...own, read_depth: null }, { report_low_rd: 1 }, ['unknown_rd']],
    [{ ...own, filter: 'strand_bias' }, {}, ['filtered']],
    [{ ...own, technical_artifact: true }, {}, OUT],
    [{ ...own, technical_artifact: true }, { report_ignore_technical_artifact: false }, IN],
    [{ ...own, technical_artifact: null }, {}, ['possible_artifact']],
    [{ ...clinvar, warnings: 'known_by_part' }, {}, ['other_allele']],
    [{ ...own, ...clinvar, warnings: 'known_by_part' }, {}, IN],
    [{ xMD_relevance: 1 }, {}, OUT],
    [{ xMD_relevance: 1 }, { type: 'somat' }, IN],
    [{ xMD_relevance: 1 }, { type: 'somat', report_include_clinical_relevance_classes: [2] }, OUT],
    [{ clinvar_SCI: 'Tier_II_-_Potential' }, { type: 'somat' }, IN],
    [{ clinvar_SCI: 'Tier_III_-_Unknown' }, { type: 'somat' }, OUT],
  ])('%j under %j gives %j', (call, { type = 'germ', ...settings }, expected) => {
    expect(judgeCall({ ...CALL, ...call }, type, interpretationSettingsSchema.parse(settings))).toEqual(
      expected,
    );
  });
});

describe.each([
  ['germ', 'somat'],
  ['somat', 'germ'],
])('the QC of a %s sample', (type, otherType) => {
  const qc = { mean_dp: 100, uniformity_cov: 94.5, no_covered_nucleotides: 10, verdict: 'pass' };

  it.each([
    ['mean_dp', 100, 101],
    ['round_uniformity_cov', 95, 96],
    ['no_covered_nucleotides', 10, 9],
  ])('meets %s of %d and not of %d', (name, met, missed) => {
    expect(
      qcObstacles(qc, type, { [`${type}_ai_${name}`]: met, [`${otherType}_ai_${name}`]: missed }),
    ).toEqual([]);
    expect(qcObstacles(qc, type, { [`${type}_ai_${name}`]: missed })).toHaveLength(1);
  });

  it('is an obstacle when it failed, whatever the thresholds', () => {
    expect(qcObstacles({ ...qc, verdict: 'fail' }, type, {})).toHaveLength(1);
  });
});
