// Faults of earlier versions that could lose or misname a variant, and the stored results that they may have touched.
import { sql, type SelectQueryBuilder } from 'kysely';
import type { KnownFault } from '../../../core/contract/samples.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { loadReadSets } from '../../laboratory/samples/read-sets.js';
import type { Database } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson } from '../../platform/database/values.js';
import { loadResult, type AnalysedSample, type Result } from './results.js';
import { hasOtherInputs } from './sample-digest.js';
import { withWaiting } from './waiting.js';

/** Its text is `faults:fault.<id>`, which says all that cannot be told from a stored result. */
interface ProgramFault {
  id: string;
  remedy: 'reanalyse' | 'reannotate';
  versions: string[];
  mayTouch?(result: AnalysedSample): boolean;
}

/** Releases of fetched sources that lack genes. They go on doing harm in any version, until they are fetched again. `_` is any character, as in SQL. */
const SOURCE_FAULTS = [
  { id: 'patchGenes', source: 'genes', release: 'MANE 1.4' },
  // 4.1 went by the day on which it was fetched.
  { id: 'constraint', source: 'constraint', release: '____-__-__' },
];

const settingsOf = ({ analysis }: Result) => fromJson(analysis.panel_settings);
const isOfReads = ({ analysis }: Result) => fromJson(analysis.qc_summary).total_reads !== null;
const hasSource = ({ sources }: Result['run'], ...names: string[]) =>
  names.some((name) => name in fromJson(sources));
const FIRST = ['0.1.0'];

/** Each version that is named for a remedy has a fault that touches every result, which `withKnownFaults` rests on. */
const FAULTS: ProgramFault[] = [
  { id: 'imported', remedy: 'reanalyse', versions: FIRST, mayTouch: (result) => !isOfReads(result) },
  { id: 'calling', remedy: 'reanalyse', versions: FIRST, mayTouch: isOfReads },
  {
    id: 'primers',
    remedy: 'reanalyse',
    versions: FIRST,
    mayTouch: (result) => isOfReads(result) && result.sample.type_hs === 'ampl',
  },
  {
    id: 'falseCopies',
    remedy: 'reanalyse',
    versions: FIRST,
    mayTouch: (result) => isOfReads(result) && result.analysis.assembly === 'GRCh38',
  },
  {
    id: 'mutect',
    remedy: 'reanalyse',
    versions: FIRST,
    mayTouch: (result) =>
      isOfReads(result) && settingsOf(result).callers.some((name) => /mutect/i.test(name)),
  },
  { id: 'meaning', remedy: 'reannotate', versions: FIRST },
  {
    id: 'revel',
    remedy: 'reannotate',
    versions: FIRST,
    mayTouch: ({ analysis, run }) => analysis.assembly === 'GRCh37' && hasSource(run, 'revel', 'dbnsfp'),
  },
  { id: 'civic', remedy: 'reannotate', versions: FIRST, mayTouch: ({ run }) => hasSource(run, 'civic') },
];

export function knownFaultsOf(result: AnalysedSample): Pick<KnownFault, 'id' | 'remedy'>[] {
  const ofProgram = FAULTS.filter(({ remedy, versions, mayTouch }) => {
    const { varya } = remedy === 'reanalyse' ? result.analysis : result.run;
    return versions.includes(varya) && (mayTouch?.(result) ?? true);
  });
  const sources = fromJson(result.run.sources);
  const ofSources = SOURCE_FAULTS.filter(({ source, release }) =>
    new RegExp(`^${release.replaceAll('_', '.')}$`).test(sources[source] ?? ''),
  );
  return [...ofProgram, ...ofSources.map(({ id }) => ({ id, remedy: 'update_sources' as const }))];
}

const versionsNeeding = (remedy: ProgramFault['remedy']) =>
  FAULTS.flatMap((fault) => (fault.remedy === remedy ? fault.versions : []));

/** The samples whose newest result, shown or waiting, may have been touched. A failed test claims nothing. */
export function withKnownFaults<Row>(
  db: Database,
  samples: SelectQueryBuilder<Tables, 'samples', Row>,
): SelectQueryBuilder<Tables, 'samples', Row> {
  const touched = db
    .selectFrom('annotation_runs')
    .innerJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .select('annotation_runs.id')
    .where((eb) =>
      eb.or([
        eb('analyses.varya', 'in', versionsNeeding('reanalyse')),
        eb('annotation_runs.varya', 'in', versionsNeeding('reannotate')),
        ...SOURCE_FAULTS.map(({ source, release }) =>
          eb(sql`annotation_runs.sources`, 'like', `%"${source}":"${release}"%`),
        ),
      ]),
    );
  return samples.where('samples.status', '!=', 'error').where((eb) => {
    const waiting = eb
      .selectFrom('waiting_results')
      .select('waiting_results.annotation_run_id')
      .whereRef('waiting_results.sample_id', '=', 'samples.id');
    return eb(eb.fn.coalesce(waiting, 'samples.annotation_run_id'), 'in', touched);
  });
}

/** Nobody pays for Varya's own fault, as long as the same reads are analysed again. */
export async function isOwedReanalysis(db: Database, sample: SampleRow): Promise<boolean> {
  const result = await loadResult(db, (await withWaiting(db, sample)).annotation_run_id);
  if (!result || !knownFaultsOf({ ...result, sample }).some(({ remedy }) => remedy === 'reanalyse'))
    return false;
  const readSets = (await loadReadSets(db, [sample.id])).get(sample.id) ?? [];
  return !hasOtherInputs(sample, readSets, result.analysis);
}
