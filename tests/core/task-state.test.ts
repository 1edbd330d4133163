import { expect, it } from 'vitest';
import { taskState } from '../../src/core/format/task-state.js';
import { translate } from '../../src/core/i18n/translate.js';

const stateIn = (language, task) => taskState(task, (key, params) => translate(language, { key, params }));

it('says how many parts of a scattered stage are done, in either language', () => {
  const task = { status: 'running', stage: 'align', parts: { done: 3, total: 16 } };
  expect([stateIn('en', task), stateIn('ru', task)]).toEqual([
    'aligning, 3/16 parts',
    'выравнивание, частей: 3/16',
  ]);
  expect(stateIn('en', { ...task, parts: undefined })).toBe('aligning');
  expect(stateIn('en', { ...task, status: 'error' })).not.toContain('aligning');
});
