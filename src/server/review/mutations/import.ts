import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { MutationImportRow, mutations } from '../../../core/contract/mutations.js';
import { InputError } from '../../../core/errors.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { readMutationTable, type MutationTableRow } from '../../../genomics/formats/mutation-table.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { attachmentFile } from '../../laboratory/attachments/content.js';
import { requireAttachment } from '../../laboratory/attachments/queries.js';
import { usablePanels } from '../../laboratory/panels/queries.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireEditable, type DatabaseRow } from './access.js';
import { genomeCheck, requireBuild } from './genome.js';
import { withIdentifier, type Identified } from './identify.js';
import {
  amended,
  applyChanges,
  changesNothing,
  loadAssessments,
  whileLocked,
  type Change,
} from './records.js';

type Request = ParsedInputOf<typeof mutations.commitImport>;
type CheckedRow = MutationTableRow & Partial<Identified> & { isSkipped: boolean };

const LINES_SHOWN = 20;
const ROWS_BETWEEN_PAUSES = 100;

/** Finds each row's variant, and adds to its problems whatever the file alone could not show. */
async function checkRows(
  context: Pick<Context, 'caller' | 'config' | 'db'>,
  database: DatabaseRow,
  table: MutationTableRow[],
  skipLines: number[],
  requireGenome: (text: string) => void,
): Promise<CheckedRow[]> {
  const panels = new Set((await usablePanels(context).execute()).map(({ id }) => id));
  const skipped = new Set(skipLines);
  const firstLines = new Map<string, number>();
  return withIdentifier(context, database, async (identify) => {
    const rows: CheckedRow[] = [];
    for (const stated of table) {
      const row: CheckedRow = { ...stated, isSkipped: skipped.has(stated.line) };
      if (rows.push(row) % ROWS_BETWEEN_PAUSES === 0) await yieldToOthers();
      for (const id of row.values.technical_artifact?.panels ?? [])
        if (!panels.has(id)) row.problems.push({ key: 'server:panel.notFound', params: { id } });
      try {
        if (row.build) requireGenome(row.build);
        if (row.name) Object.assign(row, await identify(row.name));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        row.problems.push({ key: error.key, params: error.params });
      }
      if (!row.variant || row.isSkipped) continue;
      const key = row.variant.cpra;
      const line = firstLines.get(key);
      if (line === undefined) firstLines.set(key, row.line);
      else row.problems.push({ key: 'mutations:import.repeated', params: { key, line } });
    }
    return rows;
  });
}

async function readRequest(context: Scope & Pick<Services, 'config' | 'storage'>, request: Request) {
  const database = await requireEditable(context, request.id);
  const requireGenome = await genomeCheck(context, database);
  requireGenome(request.build);
  const file = await attachmentFile(context, await requireAttachment(context, 'file', request.file, 'table'));
  const { rows, ignored, build } = await readMutationTable(file);
  if (build) requireBuild(database, build);
  return { file, ignored, rows: await checkRows(context, database, rows, request.skip_lines, requireGenome) };
}

/** One for each row; undefined for a row with a problem. */
async function changesOf(
  { db }: Pick<Services, 'db'>,
  databaseId: number,
  rows: CheckedRow[],
): Promise<(Change | undefined)[]> {
  const existing = await loadAssessments(
    db,
    databaseId,
    rows.flatMap(({ variant }) => variant?.cpra ?? []),
  );
  return rows.map(({ variant, values, problems }) => {
    if (!variant || problems.length > 0) return undefined;
    const before = existing.get(variant.cpra) ?? null;
    return { variant, before, after: amended(before, values) };
  });
}

function statusOf(change: Change | undefined): MutationImportRow['status'] {
  if (!change) return 'error';
  if (!change.before) return 'new';
  return changesNothing(change) ? 'unchanged' : 'changed';
}

/** REF matches by chance at a quarter of the positions of another build. The gene seldom does. */
function warningsOf({ gene, genes = [], variant, warnings = [] }: CheckedRow): Message[] {
  if (
    !gene ||
    !variant ||
    [variant.gene, ...genes].some((each) => each?.toUpperCase() === gene.toUpperCase())
  )
    return warnings;
  return [...warnings, { key: 'mutations:import.otherGene', params: { gene, found: variant.gene ?? '—' } }];
}

const isBlocking = ({ isSkipped, problems }: CheckedRow) => !isSkipped && problems.length > 0;

export async function previewImport(
  context: Scope & Pick<Context, 'config' | 'language' | 'storage'>,
  request: ParsedInputOf<typeof mutations.previewImport>,
): Promise<ReplyOf<typeof mutations.previewImport>> {
  const { rows, ignored } = await readRequest(context, request);
  const changes = await changesOf(context, request.id, rows);
  const inWords = (messages: Message[]) => messages.map((message) => translate(context.language, message));
  return {
    rows: rows.map((row, index) => ({
      line: row.line,
      given: row.name,
      cpra: row.variant?.cpra ?? null,
      gene: row.variant?.gene ?? null,
      cdna: row.variant?.cdna ?? null,
      status: statusOf(changes[index]),
      is_skipped: row.isSkipped,
      values: row.values,
      earlier_class: changes[index]?.before?.pathogen_class ?? null,
      needs_attention: row.problems.length > 0,
      errors: inWords(row.problems),
      warnings: inWords(warningsOf(row)),
    })),
    ignored_columns: ignored,
    can_commit: !rows.some(isBlocking),
  };
}

export async function commitImport(
  context: Context,
  request: ParsedInputOf<typeof mutations.commitImport>,
): Promise<ReplyOf<typeof mutations.commitImport>> {
  const { file, rows } = await readRequest(context, request);
  const blocking = rows.filter(isBlocking).map(({ line }) => line);
  if (blocking.length > 0)
    throw new InputError('server:import.blocked', {
      count: blocking.length,
      lines: blocking.slice(0, LINES_SHOWN).join(', '),
    });
  const imported = translate(context.language, {
    key: 'mutations:import.reason',
    params: { file: file.name },
  });
  return whileLocked(context, request.id, async (context) => {
    const wanted = rows.filter(({ isSkipped }) => !isSkipped);
    const changes = (await changesOf(context, request.id, wanted)).flatMap((change) => change ?? []);
    await applyChanges(context, request.id, changes, `${imported} ${request.reason}`.trim());
    const count = (status: string) => changes.filter((change) => statusOf(change) === status).length;
    return { created: count('new'), updated: count('changed'), unchanged: count('unchanged') };
  });
}
