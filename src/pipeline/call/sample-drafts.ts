// A large event may be seen only at its far end, so no call can be written until every shard is done.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { groupBy } from '../../core/group-by.js';
import { type Call, withFlag } from '../../core/variants/variant.js';
import { callEvents, type BreakpointSettings } from '../../genomics/breakpoints/event-calls.js';
import { maySpellEvent, Reconciliation } from '../../genomics/breakpoints/reconcile.js';
import type { Sighting } from '../../genomics/breakpoints/sightings.js';
import type { DraftCall } from '../../genomics/calling/block.js';
import { originFlag, withOriginFilter } from '../../genomics/calling/origin.js';
import type { ShardResult } from './call-shard.js';

const byPosition = (a: DraftCall, b: DraftCall) => a.call.pos - b.call.pos;

/** Comes after the large events are reconciled, since an inherited one has its echoes too. */
function withOrigin(draft: DraftCall): DraftCall {
  const flag = originFlag(draft.call.somatic_status);
  return flag ? { ...draft, call: withFlag(withOriginFilter(draft.call), flag) } : draft;
}

/** The shards' small calls, which wait on disk since a genome has millions, and the large events among them. */
export class SampleDrafts {
  private readonly parts: { chrom: string; path: string }[] = [];
  private readonly sightings: Sighting[][] = [];
  private readonly longCalls: Call[][] = [];
  private reconciliation?: Reconciliation;

  constructor(
    private readonly folder: string,
    private readonly settings: BreakpointSettings,
  ) {}

  /** Takes the shards in order. */
  async add({ drafts, sightings }: ShardResult): Promise<void> {
    this.sightings.push(sightings);
    if (drafts.length === 0) return;
    this.longCalls.push(drafts.map(({ call }) => call).filter(maySpellEvent));
    const path = join(this.folder, `drafts-${this.parts.length + 1}.json`);
    this.parts.push({ chrom: drafts[0]!.call.chrom, path });
    await writeFile(path, JSON.stringify(drafts));
  }

  /** Small and large calls in the genome's order, once all shards have been added. */
  async *inOrder(isWanted: (chrom: string) => boolean = () => true): AsyncIterable<DraftCall[]> {
    const { genome } = this.settings;
    const reconciliation = (this.reconciliation ??= new Reconciliation(
      callEvents(this.sightings.flat(), this.settings),
      this.longCalls.flat(),
      genome,
    ));
    const parts = groupBy(this.parts, ({ chrom }) => chrom);
    const events = groupBy(reconciliation.unspelt.toSorted(byPosition), ({ call }) => call.chrom);
    for (const { name } of genome.contigs.filter((contig) => isWanted(contig.name))) {
      let waiting = events.get(name) ?? [];
      for (const { path } of parts.get(name) ?? []) {
        const small = JSON.parse(await readFile(path, 'utf8')) as DraftCall[];
        const due = waiting.filter((event) => byPosition(event, small.at(-1)!) < 0);
        waiting = waiting.slice(due.length);
        yield [...small.map((draft) => reconciliation.revise(draft)), ...due]
          .sort(byPosition)
          .map(withOrigin);
      }
      yield waiting.map(withOrigin);
    }
  }
}
