// A project's mutation databases now against how their history says that they stood when a report was signed.
import { matchKeys, mayShift } from '../../../core/findings/registry.js';
import type { PathogenClass } from '../../../core/variants/classes.js';
import { GROUP_OF_CLASS } from '../../../genomics/classification/clinvar-classes.js';
import { resolveReference } from '../../../pipeline/references/registry.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { runFiles } from '../../results/parquet/run-files.js';
import { loadResult } from '../../results/published/results.js';
import { shiftingKeys } from '../../results/variants/kinds.js';
import { relatedKeys } from '../../results/variants/related-keys.js';
import { findOwnDatabase } from '../../review/mutations/own-database.js';
import { standingClasses, type Opinion } from '../../review/mutations/standing.js';
import { alertKindOf, type ClassChange, type Comparison } from './change.js';
import { signedDatabases } from './signed-databases.js';

interface Event {
  database_id: number;
  cpra: string;
  created: string;
  assessment: Opinion | null;
}

function classesAfter(events: Event[]): Map<string, PathogenClass> {
  const held = new Map<string, Map<number, Opinion | null>>();
  for (const { cpra, database_id, assessment } of events)
    held.set(cpra, (held.get(cpra) ?? new Map<number, Opinion | null>()).set(database_id, assessment));
  return new Map(
    [...held].map(([key, all]) => [
      key,
      standingClasses([...all.values()].flatMap((each) => each ?? [])).pathogen_class,
    ]),
  );
}

export async function databaseComparison(
  services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  projectId: number,
): Promise<Comparison> {
  const history = services.db
    .selectFrom('mutation_events')
    .innerJoin('project_databases', 'project_databases.database_id', 'mutation_events.database_id')
    .where('project_id', '=', projectId);
  const own = await findOwnDatabase(services.db, projectId);
  const state = await history
    .select((eb) => [eb.fn.max('id').as('latest'), eb.fn.countAll().as('events')])
    .execute();
  let loading: Promise<Event[]> | undefined;
  const load = async () =>
    (
      await history
        .select(['mutation_events.database_id', 'cpra', 'created', 'later'])
        .orderBy('id')
        .execute()
    ).map(({ later, ...event }) => ({
      ...event,
      assessment: later && { ...fromJson(later), isOwn: event.database_id === own?.id },
    }));
  return {
    state,
    async hasSpokenSince({ variant_key, created }) {
      return (await (loading ??= load())).some(
        (event) => event.cpra === variant_key && event.created >= created,
      );
    },
    async changesOf(sample, signal) {
      const all = await (loading ??= load());
      const signedOn = await signedDatabases(services.db, sample.report_id);
      // A database that is attached later brings its past along as news.
      const wasKnown = ({ database_id, created }: Event) =>
        created <= sample.signed && signedOn.includes(database_id);
      const touched = new Set(all.filter((event) => !wasKnown(event)).map(({ cpra }) => cpra));
      const events = all.filter(({ cpra }) => touched.has(cpra));
      const before = classesAfter(events.filter(wasKnown));
      const changes = [...classesAfter(events)].flatMap(([variant_key, later]) => {
        const earlier = before.get(variant_key) ?? 'NOCLASS';
        const kind = alertKindOf(GROUP_OF_CLASS[earlier], GROUP_OF_CLASS[later]);
        return kind ? { variant_key, kind, earlier, later } : [];
      });
      if (changes.length === 0) return [];
      const stored = await runFiles(services, [sample]);
      const worsened = new Map(
        changes.flatMap((change) =>
          change.kind === 'became_pathogenic' ? [[change.variant_key, change]] : [],
        ),
      );
      const reference = () => resolveReference(services.config.home, fromJson(sample.reference));
      for (const { id, other } of await relatedKeys(services, {
        stored,
        reference,
        wanted: [...worsened.keys()],
        signal,
      }))
        if (!all.some(({ cpra }) => cpra === id) && !changes.some(({ variant_key }) => variant_key === id))
          changes.push({ ...worsened.get(other)!, variant_key: id });
      const shifting = [...worsened.keys()].filter(mayShift);
      const result = shifting.length > 0 ? await loadResult(services.db, sample.run) : undefined;
      for (const [id, near] of result ? matchKeys(await shiftingKeys(services, result), shifting) : [])
        if (!all.some(({ cpra }) => cpra === id)) changes.push({ ...worsened.get(near)!, variant_key: id });
      const query = `select distinct changes.*, gene, cdna from ${stored} join changes on variant_key = id`;
      return services.variants.use(async (duckDb) => {
        await duckDb.addTable(
          'changes',
          { variant_key: 'text', kind: 'text', earlier: 'text', later: 'text' },
          changes,
        );
        return duckDb.rows<ClassChange>(query);
      }, signal);
    },
  };
}
