import { expect, it } from 'vitest';
import { parseKeptDays } from '../../../src/core/format/disk.js';
import { sortCases } from '../../../src/server/integrations/disk/cases.js';

const unlinked = { project_id: 1, patient_id: null, father_id: null, mother_id: null, normal_id: null };
const closed = (id, more = {}) => ({ id, ...unlinked, isUnfinished: false, since: '2020', ...more });
const open = (id, more = {}) => closed(id, { ...more, isUnfinished: true });

it.each([
  ['nothing of an open case, however old', [open(1)], []],
  ['nothing of a case that was closed lately', [closed(1, { since: '2026' }), closed(2)], [2]],
  ['nothing of an open child’s parents', [open(1, { father_id: 2, mother_id: 3 }), closed(2), closed(3)], []],
  ['nothing of a sibling, through a parent', [open(1, { mother_id: 3 }), closed(2, { mother_id: 3 })], []],
  ['nothing of an open tumour’s normal', [open(1, { normal_id: 2 }), closed(2), closed(3)], [3]],
  [
    'nothing of the same patient, who is another in another project',
    [
      open(1, { patient_id: 'P' }),
      closed(2, { patient_id: 'P' }),
      closed(3, { patient_id: 'P', project_id: 2 }),
    ],
    [3],
  ],
  ['the reads of a family that is wholly closed', [closed(1, { father_id: 2 }), closed(2)], [1, 2]],
])('removes %s', (_, cases, due) => {
  expect([...sortCases(cases, '2025').due]).toEqual(due);
});

it('takes a period only as whole days, or for ever', () => {
  expect([' 730 ', 'Forever', 'бессрочно'].map(parseKeptDays)).toEqual([730, null, null]);
  for (const text of ['', '0', '-1', '1.5', '2 years', '1e3', '99999'])
    expect(() => parseKeptDays(text)).toThrow();
});
