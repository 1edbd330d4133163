// The laboratory's own rules by gene.
import type { ListedRuleSet, ruleSets } from '../../../core/contract/rule-sets.js';
import { InputError } from '../../../core/errors.js';
import { ruleSetName, type RuleSet } from '../../../core/variants/rule-set.js';
import { parseRuleSet } from '../../../genomics/classification/rule-sets/parse.js';
import { PUBLISHED_RULE_SETS } from '../../../genomics/classification/rule-sets/published.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import { notFound } from '../../platform/errors.js';
import type { Handlers } from '../../platform/requests/handler.js';

const ownRows = (db: Database) =>
  db.selectFrom('rule_sets').selectAll().where('removed', 'is', null).orderBy('id', 'desc').execute();

/** Newest first. */
export const ownRuleSets = async (db: Database): Promise<RuleSet[]> =>
  (await ownRows(db)).map(({ rules }) => fromJson(rules));

async function listRuleSets(db: Database): Promise<ListedRuleSet[]> {
  const all = [
    ...(await ownRows(db)).map(({ id, created, rules }) => ({ id, created, rules: fromJson(rules) })),
    ...PUBLISHED_RULE_SETS.map((rules) => ({ id: null, created: null, rules })),
  ];
  const taken = new Set<string>();
  return all.map((set) => {
    const { genes } = set.rules;
    const replaced_for = genes.filter((gene) => taken.has(gene.toUpperCase()));
    for (const gene of genes) taken.add(gene.toUpperCase());
    return { ...set, name: ruleSetName(set.rules), genes, replaced_for };
  });
}

export const ruleSetRoutes: Handlers<typeof ruleSets> = {
  async list({ db }) {
    const results = await listRuleSets(db);
    return { count: results.length, results };
  },

  create: (context, { name: file, text }) =>
    runChange(context, async ({ db }) => {
      const rules = parseRuleSet(text, file);
      const name = ruleSetName(rules);
      // A saved verdict names its rules, so one name must not mean two sets.
      const isPublished = PUBLISHED_RULE_SETS.some((each) => ruleSetName(each) === name);
      const added = isPublished
        ? undefined
        : await db
            .insertInto('rule_sets')
            .values({ name, rules: toJson(rules), created: now(context) })
            .onConflict((conflict) => conflict.column('name').doNothing())
            .returning('id')
            .executeTakeFirst();
      if (!added) throw new InputError('rules:nameTaken', { file, name });
      return (await listRuleSets(db)).find(({ id }) => id === added.id)!;
    }),

  async remove(context, { id }) {
    const removed = await context.db
      .updateTable('rule_sets')
      .set({ removed: now(context) })
      .where('id', '=', id)
      .where('removed', 'is', null)
      .returning('id')
      .executeTakeFirst();
    if (!removed) throw notFound('rules:notFound', id);
    return {};
  },
};
