// What reviewers write in a draft. Each edit changes only what it is given.
import type { Was } from '../../../core/contract/edits.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import {
  otherFindingSchema,
  remarksSchema,
  type OtherFinding,
  type reports,
} from '../../../core/contract/reports.js';
import { useOf } from '../../laboratory/panels/gene-list-source.js';
import { editOpen } from '../../laboratory/samples/open-sample.js';
import { definedOnly, fromJson, toJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { findVariant } from '../../results/variants/query.js';
import { requireList, requireVersion } from '../../review/gene-lists/access.js';
import { loadReview, saveReview } from '../drafts/notes.js';
import { conclusionLastSeen } from '../drafts/readings.js';
import type { ReviewedList } from '../drafts/tables.js';

type ReviewEdit = ParsedInputOf<typeof reports.edit>;

/** A list that the report already names stays, though it be a colleague's private one. */
async function listsFor(
  context: Pick<Context, 'caller' | 'db'>,
  used: NonNullable<ReviewEdit['gene_lists']>,
  present: ReviewedList[],
): Promise<ReviewedList[]> {
  const lists: ReviewedList[] = [];
  for (const { id, version } of used) {
    const kept = present.find((list) => list.id === id && list.version === version);
    if (kept) {
      lists.push(kept);
      continue;
    }
    const list = await requireVersion(context, await requireList(context, id), version);
    lists.push({ ...useOf(list), genes: list.genes.map(({ symbol }) => symbol) });
  }
  return lists;
}

export function editReview(
  outer: Context,
  { id, was, gene_lists: used, ...changes }: ReviewEdit,
): Promise<void> {
  return editOpen(outer, id, async ({ db }) => {
    const context = { ...outer, db };
    const { geneLists, ...present } = await loadReview(db, id);
    const lists = used && (await listsFor(context, used, geneLists));
    requireNoConflict(
      { ...present, gene_lists: geneLists.map(useOf) },
      { ...changes, gene_lists: lists?.map(useOf) },
      // A script sends no `was`, and must not overwrite a colleague's words unseen either.
      { conclusion: present.conclusion && (await conclusionLastSeen(context, id)), ...was },
    );
    await saveReview(db, id, { ...changes, gene_lists: lists && toJson(lists) });
  });
}

export async function saveRemarks(
  context: Context,
  { id, variant_id: variant_key, was, ...changes }: ParsedInputOf<typeof reports.remark>,
): Promise<void> {
  const result = await requireResult(context, id);
  if (!(await findVariant(context, result, variant_key)))
    throw fieldError('variant_id', 'core:notFound.variant', { id: variant_key });
  const identity = { sample_id: id, assembly: result.analysis.assembly, key_hash: digestOf(variant_key) };
  await editOpen(context, id, async ({ db }) => {
    const row = await db
      .selectFrom('variant_remarks')
      .select('remarks')
      .where((eb) => eb.and(identity))
      .executeTakeFirst();
    const earlier = remarksSchema.parse(row ? fromJson(row.remarks) : {});
    requireNoConflict(earlier, changes, was);
    const remarks = toJson({ ...earlier, ...definedOnly(changes) });
    await db
      .insertInto('variant_remarks')
      .values({ ...identity, variant_key, remarks })
      .onConflict((conflict) =>
        conflict.columns(['sample_id', 'assembly', 'key_hash']).doUpdateSet({ remarks }),
      )
      .execute();
  });
}

export async function addFinding(context: Context, sample_id: number, finding: OtherFinding): Promise<void> {
  await editOpen(context, sample_id, ({ db }) =>
    db
      .insertInto('other_findings')
      .values({ sample_id, finding: toJson(finding) })
      .execute(),
  );
}

export function updateFinding(
  context: Context,
  identity: { sample_id: number; id: number },
  changes: Partial<OtherFinding>,
  was: Was,
): Promise<void> {
  return editOpen(context, identity.sample_id, async ({ db }) => {
    const row = await db
      .selectFrom('other_findings')
      .select('finding')
      .where((eb) => eb.and(identity))
      .executeTakeFirst();
    if (!row) throw notFound('report:findingNotFound', identity.id);
    const earlier = otherFindingSchema.parse(fromJson(row.finding));
    requireNoConflict(earlier, changes, was);
    await db
      .updateTable('other_findings')
      .set({ finding: toJson({ ...earlier, ...definedOnly(changes) }) })
      .where('id', '=', identity.id)
      .execute();
  });
}

export async function removeFinding(
  context: Context,
  identity: { sample_id: number; id: number },
): Promise<void> {
  const removed = await editOpen(context, identity.sample_id, ({ db }) =>
    db
      .deleteFrom('other_findings')
      .where((eb) => eb.and(identity))
      .returning('id')
      .executeTakeFirst(),
  );
  if (!removed) throw notFound('report:findingNotFound', identity.id);
}
