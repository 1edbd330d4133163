// A new result may call an event with its breakpoints a few bases off, and so under another key.
import { matchKeys, mayShift } from '../../../core/findings/registry.js';
import type { Database } from '../../platform/database/open.js';
import { digestOf } from '../../platform/digest.js';
import { notify, type Events } from '../../platform/events.js';
import type { Services } from '../../platform/services.js';
import { lockRow, resultOf, type AnalysedSample } from '../../results/published/results.js';
import { shiftingKeys } from '../../results/variants/kinds.js';

declare module '../../platform/events.js' {
  interface Events {
    /** In the transaction that moves what people have said of it. */
    findingMoved: { sampleId: number; from: string; to: string };
  }
}

/** Each keeps what people say of one sample's finding, under its key. */
const KEYED_TABLES = ['decisions', 'variant_remarks', 'criterion_decisions'] as const;

async function keysSpokenOf(db: Database, { sample, analysis }: AnalysedSample): Promise<string[]> {
  const keys = new Set<string>();
  for (const table of KEYED_TABLES) {
    const rows = await db
      .selectFrom(table)
      .select('variant_key')
      .where((eb) => eb.and({ sample_id: sample.id, assembly: analysis.assembly }))
      .execute();
    for (const { variant_key } of rows) keys.add(variant_key);
  }
  return [...keys];
}

/** Two findings' decisions are never merged. One that cannot follow stays, and shows as no longer called. */
export async function followMovedFindings(
  services: Services,
  { sampleId }: Events['resultChanged'],
): Promise<void> {
  const { db } = services;
  const result = await resultOf(services, await lockRow(db, sampleId));
  if (result?.sample.status !== 'open') return;
  const spoken = (await keysSpokenOf(db, result)).filter(mayShift);
  if (spoken.length === 0) return;
  const moves = [...matchKeys(spoken, await shiftingKeys(services, result))];
  const isOnlyClaim = (to: string) =>
    !spoken.includes(to) && moves.filter((move) => move[1] === to).length === 1;
  for (const [from, to] of moves.filter((move) => isOnlyClaim(move[1]))) {
    const identity = { sample_id: sampleId, assembly: result.analysis.assembly, key_hash: digestOf(from) };
    for (const table of KEYED_TABLES)
      await db
        .updateTable(table)
        .set({ variant_key: to, key_hash: digestOf(to) })
        .where((eb) => eb.and(identity))
        .execute();
    await notify(services, 'findingMoved', { sampleId, from, to });
  }
}
