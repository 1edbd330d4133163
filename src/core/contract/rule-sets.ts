import { z } from 'zod';
import { ruleSetSchema } from '../variants/rule-set.js';
import { byId, id, moment, nothing, pageOf, shortText } from './common.js';
import { ADMINS, EVERYONE, type EndpointGroup } from './endpoint.js';

export const MAX_RULE_FILE_CHARACTERS = 500_000;

const listedSchema = z.object({
  /** Null for one that comes with Varya. Those are model-entered from the panels' publications. */
  id: id.nullable(),
  name: z.string(),
  genes: z.array(z.string()),
  /** Those of its genes for which a later set stands in its place. */
  replaced_for: z.array(z.string()),
  created: moment.nullable(),
  rules: ruleSetSchema,
});
export type ListedRuleSet = z.output<typeof listedSchema>;

export const ruleSets = {
  list: {
    method: 'GET',
    path: 'rule-sets/',
    summary:
      "The ACMG rules by gene: the laboratory's own, newest first, then the expert panels'. The first for a gene is used",
    access: EVERYONE,
    input: nothing,
    output: pageOf(listedSchema),
  },
  create: {
    method: 'POST',
    path: 'rule-sets/',
    summary:
      "Add a rule set of the laboratory's own. It stands before every earlier one for its genes, in all projects",
    access: ADMINS,
    input: z.object({
      /** The file's, for messages and the audit trail. */
      name: shortText,
      /** JSON, shaped as a listed set's `rules`. */
      text: z.string().max(MAX_RULE_FILE_CHARACTERS),
    }),
    output: listedSchema,
  },
  remove: {
    method: 'DELETE',
    path: 'rule-sets/{id}/',
    summary: 'Delete a rule set. Verdicts that were saved by it keep its name',
    access: ADMINS,
    notFound: 'rules:notFound',
    input: byId,
    output: nothing,
  },
} as const satisfies EndpointGroup;
