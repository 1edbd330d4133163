import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { ImportRow, sampleImport } from '../../../core/contract/sample-import.js';
import { InputError } from '../../../core/errors.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { readSampleTable, type SampleTableRow } from '../../../genomics/formats/sample-table.js';
import { runChange } from '../../platform/database/change.js';
import { fold } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireProject } from '../access/projects.js';
import { visibleSamples, type SampleRow } from '../access/samples.js';
import { attachmentFile, requireAttachment } from '../attachments/attachments.js';
import { changesTo, currentValues } from './import-changes.js';
import { insertSample, updateSample } from './save.js';

type Request = ParsedInputOf<typeof sampleImport.preview>;
type Match = Pick<SampleRow, 'id' | 'name' | 'project_id' | 'patient' | 'gender' | 'status'> & {
  projectName: string;
};

const NAMES_PER_QUERY = 1000;
const ROWS_BETWEEN_PAUSES = 100;

/** Names match whatever their case, as a person would match them. */
async function existingSamples(
  context: Context,
  rows: SampleTableRow[],
  projectId: number | undefined,
): Promise<Map<string, Match[]>> {
  const names = [...new Set(rows.map(({ name }) => fold(name)))];
  const matches = new Map<string, Match[]>();
  for (let start = 0; start < names.length; start += NAMES_PER_QUERY) {
    const found = await visibleSamples(context)
      .innerJoin('projects', 'projects.id', 'samples.project_id')
      .select([
        'samples.id',
        'samples.name',
        'samples.folded',
        'samples.project_id',
        'samples.patient',
        'samples.gender',
        'samples.status',
        'projects.name as projectName',
      ])
      .where('samples.folded', 'in', names.slice(start, start + NAMES_PER_QUERY))
      .$if(projectId !== undefined, (query) => query.where('samples.project_id', '=', projectId ?? 0))
      .orderBy('samples.id')
      .execute();
    for (const match of found) matches.set(match.folded, [...(matches.get(match.folded) ?? []), match]);
  }
  return matches;
}

function placeRow(
  { name }: SampleTableRow,
  alike: Match[],
  chosen: number | undefined,
  { project_id, create_in }: Request,
) {
  const inChosen = alike.filter((match) => chosen === undefined || match.project_id === chosen);
  // Within one project, names may differ by case alone. The exact one is meant.
  const candidates = inChosen.filter(
    (match) =>
      match.name === name ||
      !inChosen.some((other) => other.project_id === match.project_id && other.name === name),
  );
  const [match] = candidates;
  if (candidates.length > 1) return { status: 'select_project', sample_id: null, project_id: null } as const;
  if (match)
    return { status: 'ready_for_import', sample_id: match.id, project_id: match.project_id } as const;
  if (project_id) return { status: 'be_created', sample_id: null, project_id } as const;
  const target = chosen ?? create_in ?? null;
  return {
    status: target ? 'be_created__sample_not_found' : 'not_available_projects',
    sample_id: null,
    project_id: target,
  } as const;
}

async function readRequest(context: Context, request: Request) {
  if (!request.project_id && !['admin', 'expert'].includes(context.caller.role))
    throw fieldError('project_id', 'core:validation.project');
  for (const id of new Set([
    request.project_id,
    request.create_in,
    ...request.choices.map(({ project_id }) => project_id),
  ])) {
    if (id) await requireProject(context, id);
  }
  const file = await attachmentFile(context, await requireAttachment(context, 'file', request.file, 'table'));
  return readSampleTable(file, { dateOrder: request.date_order });
}

async function planRows(context: Context, request: Request, table: SampleTableRow[]): Promise<ImportRow[]> {
  const existing = await existingSamples(context, table, request.project_id);
  const choices = new Map(
    request.project_id ? [] : request.choices.map(({ line, project_id }) => [line, project_id]),
  );
  const skipped = new Set(request.skip_lines);
  const placed = table.map((row) => {
    const alike = existing.get(fold(row.name)) ?? [];
    const place = placeRow(row, alike, choices.get(row.line), request);
    return {
      row,
      alike,
      place,
      identity:
        skipped.has(row.line) || !row.name
          ? `#${row.line}`
          : `${place.project_id} ${place.sample_id ?? fold(row.name)}`,
    };
  });
  const counts = new Map<string, number>();
  for (const { identity } of placed) counts.set(identity, (counts.get(identity) ?? 0) + 1);
  const current = await currentValues(context.db, [...existing.values()].flat());
  return placed.map(({ row: { line, name, values, problems }, alike, place, identity }) => {
    const sample = alike.find(({ id }) => id === place.sample_id);
    const changes = changesTo(sample && current.get(sample.id), values);
    const isRefused = sample && sample.status !== 'open' && changes.length > 0;
    const errors: Message[] = isRefused
      ? [...problems, { key: 'server:import.closed', params: { name: sample.name } }]
      : problems;
    const is_duplicate = (counts.get(identity) ?? 0) > 1;
    return {
      ...place,
      line,
      name,
      values,
      changes,
      status: errors.length > 0 ? 'data_errors' : place.status,
      is_duplicate,
      is_skipped: skipped.has(line),
      needs_attention: is_duplicate || place.project_id === null || errors.length > 0,
      projects: alike.map(({ project_id, projectName }) => ({ id: project_id, name: projectName })),
      errors: errors.map((error) => translate(context.language, error)),
    };
  });
}

const isBlocking = (row: ImportRow) => row.needs_attention && !row.is_skipped;

export const sampleImportRoutes: Handlers<typeof sampleImport> = {
  async preview(context, request) {
    const table = await readRequest(context, request);
    const rows = await planRows(context, request, table.rows);
    return { rows, ignored_columns: table.ignored, can_commit: !rows.some(isBlocking) };
  },

  async commit(context, request) {
    const table = await readRequest(context, request);
    return runChange(context, async (context) => {
      const rows = await planRows(context, request, table.rows);
      const blocking = rows.filter(isBlocking).map(({ line }) => line);
      if (blocking.length > 0)
        throw new InputError('server:import.blocked', {
          count: blocking.length,
          lines: blocking.slice(0, 20).join(', '),
        });
      const done = { created: 0, updated: 0 };
      for (const [index, { is_skipped, sample_id, project_id, name, changes }] of rows.entries()) {
        if (is_skipped) continue;
        const values = table.rows[index]?.values;
        if (!sample_id) await insertSample(context, { ...values, name, project_id: project_id ?? 0 });
        else if (changes.length > 0) await updateSample(context, sample_id, { ...values });
        if (index % ROWS_BETWEEN_PAUSES === 0) await yieldToOthers();
        done[sample_id ? 'updated' : 'created'] += 1;
      }
      return done;
    });
  },
};
