import { expect, it } from 'vitest';
import { z } from 'zod';
import { readAssignments } from '../../src/cli/assignments.js';

const input = z.object({ ids: z.array(z.number()), name: z.string() });

it('joins a list that is given in several words', () => {
  expect(readAssignments(['ids=9', 'name=A', 'ids=5,2'], input)).toEqual({ ids: [9, 5, 2], name: 'A' });
});

it('refuses two values for any other field', () => {
  expect(() => readAssignments(['name=A', 'name=B'], input)).toThrow('"name" is given twice');
  expect(readAssignments(['name=A', 'name=A'], input)).toEqual({ name: 'A' });
});
