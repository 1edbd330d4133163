import { beforeAll, describe, expect, it } from 'vitest';
import { wordAnswer } from '../../src/core/format/variant-answer.js';
import { CHR1, vcf } from '../support/annotation.js';
import { callsVcf, keyOf } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { analyse, attach, upload } from '../support/server.js';
import { CLASSES, include, openPoints, PLAIN, signingClinic } from '../support/signing.js';

let clinic, user, sample;
const ask = async (variant, id = sample.id) => (await user.api.cascade.ask({ id, variant })).results[0];
const base = (pos) => CHR1[pos - 1];

beforeAll(async () => {
  clinic = await signingClinic();
  user = clinic.author;
  const records = [
    `chr1 20 . ${base(20)} T 99 PASS . GT:AD:DP 0/1:20,20:40`,
    `chr1 24 . ${base(24)}${base(25)} GC 99 PASS . GT:AD:DP 0/1:20,20:40`,
    `chr1 28 . ${base(28)} A 9 LowQual . GT:AD:DP 0/1:20,4:24`,
    `chr1 30 . ${base(30)} <NON_REF> . . END=50 GT:MIN_DP:GQ 0/0:40:99`,
    `chr1 51 . ${base(51)} <NON_REF> . . END=60 GT:MIN_DP:GQ 0/0:9:27`,
    `chr2 10 . ${base(10)} <DEL> 99 PASS END=80 GT 0/1`,
  ];
  const file_id = await upload(user, scratchFile('calls.g.vcf', vcf(records, { samples: 'S' })), 'import');
  const further = [await upload(user, callsVcf({ '1:70:A': 'ref' }), 'import')];
  const { id: project_id } = await clinic.newProject();
  sample = await analyse(
    user,
    await user.api.samples.create({ project_id, name: 'S', imported: { file_id, further } }),
  );
});

describe('an imported sample, asked about a variant', () => {
  it.each([
    [keyOf('1:20:T'), 'present', 'called'],
    ['ALPHA c.5C>T', 'present', 'called'],
    ['GRCh37 ALPHA:c.5C>T', 'present', 'called'],
    [keyOf('1:25:C'), 'present', 'spelt_otherwise'],
    ['chr2:13-78 DEL', 'present', 'called'],
    [keyOf('1:45:G'), 'absent', 'stated'],
    [keyOf('1:70:A'), 'absent', 'stated'],
    [keyOf('1:28:A'), 'not_assessable', 'doubtful_call'],
    [keyOf('1:55:A'), 'not_assessable', 'too_few_reads'],
    [keyOf('1:22:T'), 'not_assessable', 'not_stated'],
    ['chr1:32-48 DEL', 'not_assessable', 'not_measured'],
    ['chr2:13-20 DEL', 'not_assessable', 'other_change'],
    [`hg19 ${keyOf('1:45:G')}`, 'not_assessable', 'other_assembly'],
    ['ALPHA c.5G>T', 'not_assessable', 'not_understood'],
    ["her sister's mutation", 'not_assessable', 'not_understood'],
  ])('%s: %s, %s', async (variant, state, ground) => {
    expect(await ask(variant)).toMatchObject({ state, ground });
  });

  it('words the answer', async () => {
    expect(wordAnswer(await ask(PLAIN), 'en').line).toMatch(
      /^ALPHA c\.5C>T: present, heterozygous\. .* 20 of 40\.$/,
    );
    expect(wordAnswer(await ask('ALPHA c.5G>T'), 'ru').line).toMatch(/оценить невозможно.*ALPHA c\.5G>T/);
  });
});

describe('a referral', () => {
  const familial = async (status) =>
    (await openPoints(user, sample.id, status)).filter((id) => /^(familial|status)/.test(id));

  it('comes from the table of patients', async () => {
    const table = `Sample,Familial variants,Absent phenotypes\nS,${PLAIN}; ${keyOf('1:45:G')}; ALPHA c.7A>T,Seizure\n`;
    const file = await attach(user, scratchFile('patients.csv', table), 'table');
    await user.api.sampleImport.commit({ file, project_id: sample.project_id });
    const { results } = await user.api.cascade.ask({ id: sample.id });
    expect(results.map(({ state }) => state)).toEqual(['present', 'absent', 'not_assessable']);
    expect(await user.api.samples.get({ id: sample.id })).toMatchObject({
      phenotypes: [],
      absent_phenotypes: ['Seizure'],
    });
  });

  it('refuses a phenotype that is both observed and absent', async () => {
    expect((await user.api.samples.list({ phenotypes: ['Seizure'] })).count).toBe(0);
    await expect(user.api.samples.update({ id: sample.id, phenotypes: ['seizure'] })).rejects.toThrow(
      'both observed and absent',
    );
    const moved = await user.api.samples.update({
      id: sample.id,
      phenotypes: ['seizure'],
      absent_phenotypes: [],
    });
    expect(moved).toMatchObject({ phenotypes: ['Seizure'], absent_phenotypes: [] });
  });

  it('keeps a present variant from under a negative, and an unassessed one open', async () => {
    const { id } = sample;
    const unassessed = 'familial_unassessed:ALPHA c.7A>T';
    expect(await familial('negative')).toEqual([`familial_left_out:${PLAIN}`, unassessed]);
    await include(user, id, PLAIN, CLASSES.benign);
    expect(await familial('negative')).toEqual([`familial_negative:${PLAIN}`, unassessed]);
    await include(user, id, PLAIN, CLASSES.pathogenic);
    expect(await familial('negative')).toEqual(['status', unassessed]);
    expect(await familial('positive')).toEqual([unassessed]);
  });
});
