import { randomUUID } from 'node:crypto';
import type { ParsedInputOf } from '../../core/contract/endpoint.js';
import {
  CLOSING_QUESTIONS,
  REPORT_FORMATS,
  type Outcome,
  type reports,
  type Review,
  type Signature,
} from '../../core/contract/reports.js';
import { LANGUAGES } from '../../core/i18n/translate.js';
import { requireInPerson } from '../accounts/caller.js';
import { requireUser } from '../accounts/users.js';
import { activeJobOf } from '../analyses/start.js';
import { atomically, type Database } from '../database/open.js';
import { toJson } from '../database/values.js';
import { digestOf } from '../digest.js';
import { useOf } from '../gene-lists/access.js';
import { HttpError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { lockSample, requireSample, type SampleRow } from '../samples/access.js';
import { gatherReport, reportSettings, resultOf, type ReportContent } from './content.js';
import { loadNotes, saveReview } from './notes.js';
import { editOpen, requireOpen } from './open-sample.js';
import { renderReport } from './render.js';
import { storeSigned } from './versions.js';
import { wordReport } from './wording.js';

type Closing = ParsedInputOf<typeof reports.close>;

/** Equal for as long as the report would say the same of the same result. */
function wordingDigest(report: ReportContent, status: Outcome): string {
  const text = wordReport({ ...report, signing: { status, signatures: [] } }, 'en');
  return digestOf([report.measured?.run.uuid, { ...text, issued: null, analysed: null, details: null }]);
}

function standingSignature(report: ReportContent): Review['first_signature'] {
  const first = report.notes.firstSignature;
  return first && first.digest === wordingDigest(report, first.status)
    ? { ...first.signature, status: first.status }
    : null;
}

export async function reviewOf(context: Context, sampleId: number): Promise<Review> {
  const sample = await requireSample(context, sampleId);
  const result = await resultOf(context, sample);
  const notes = await loadNotes(context.db, sampleId, result?.analysis.assembly);
  const { conclusion, secondary_consent, amendment_reason, variants, findings } = notes;
  return {
    ...{ status: sample.status, conclusion, secondary_consent, amendment_reason, variants, findings },
    gene_lists: notes.geneLists.map(useOf),
    needs_second_reviewer: (await reportSettings(context, sample, result)).second_reviewer,
    first_signature: notes.firstSignature && standingSignature(await gatherReport(context, sample)),
  };
}

async function requireIdle(context: Context, sample: SampleRow): Promise<void> {
  if (await activeJobOf(context, sample.id))
    throw new HttpError(409, 'report:closing.busy', { name: sample.name });
}

function requireFitToSign(
  { sample: { name }, measured, findings, noLongerCalled }: ReportContent,
  { status, anyway }: Closing,
  hasQcReason: boolean,
): void {
  if (measured?.isStale) throw new HttpError(409, 'report:closing.stale', { name });
  if (status === 'error') return;
  if (!measured) throw new HttpError(409, 'server:sample.notAnalysed', { name });
  const [key] = noLongerCalled;
  if (key) throw new HttpError(409, 'report:closing.noLongerCalled', { key });
  const hasFinding = findings.some(
    ({ is_secondary, confirmation }) => !is_secondary && confirmation !== 'not_confirmed',
  );
  if (status === 'positive' && !hasFinding && !anyway)
    throw new HttpError(409, CLOSING_QUESTIONS.nothingIncluded);
  if (measured.qc.verdict === 'fail' && !hasQcReason)
    throw new HttpError(409, CLOSING_QUESTIONS.qcFailed, { name });
}

/** Rendering is too slow to hold a lock through, so what it rested on is checked again under the lock. */
function commitIfUnchanged(
  context: Context,
  report: ReportContent,
  write: (db: Database) => Promise<void>,
): Promise<void> {
  return editOpen(context, report.sample.id, async (db, sample) => {
    await requireIdle({ ...context, db }, sample);
    const notes = await loadNotes(db, sample.id, report.measured?.analysis.assembly);
    if (digestOf([sample, notes]) !== digestOf([report.sample, report.notes]))
      throw new HttpError(409, 'report:closing.changed');
    await write(db);
  });
}

async function freeze(
  context: Context,
  draft: ReportContent,
  status: Outcome,
  signatures: Signature[],
): Promise<void> {
  const report = { ...draft, signing: { status, signatures } };
  const { sample, notes, measured } = report;
  const prefix = `reports/${sample.id}/${randomUUID()}`;
  const files: Awaited<ReturnType<typeof storeSigned>>[] = [];
  try {
    for (const language of LANGUAGES) {
      for (const format of REPORT_FORMATS)
        files.push(
          await storeSigned(
            context,
            prefix,
            { language, format },
            await renderReport(context, report, format, language),
          ),
        );
    }
    await commitIfUnchanged(context, report, async (db) => {
      await db
        .insertInto('signed_reports')
        .values({
          sample_id: sample.id,
          version: notes.version,
          status,
          annotation_run_id: measured?.run.id ?? null,
          amendment_reason: notes.amendment_reason,
          signatures: toJson(signatures),
          storage_prefix: prefix,
          files: toJson(files),
          created: report.issued,
        })
        .execute();
      await saveReview(db, sample.id, { first_signature: null, amendment_reason: null });
      await db.updateTable('samples').set({ status }).where('id', '=', sample.id).execute();
    });
  } catch (error) {
    // A commit can succeed although its answer is lost, and then the files must stay.
    const kept = await context.db
      .selectFrom('signed_reports')
      .select('id')
      .where('storage_prefix', '=', prefix)
      .executeTakeFirst();
    if (!kept) await context.storage.remove(prefix);
    throw error;
  }
}

/** Returns the signed version, or null if the signature waits for a second reviewer's. */
export async function closeSample(context: Context, closing: Closing): Promise<number | null> {
  const { status, qc_reason = null } = closing;
  const sample = await requireSample(context, closing.id);
  requireInPerson(context.caller);
  requireOpen(sample);
  await requireIdle(context, sample);
  const report = await gatherReport(context, sample);

  const { id, first_name, last_name, email } = await requireUser(context, context.caller.id);
  const isOverride = status !== 'error' && report.measured?.qc.verdict === 'fail';
  const signature = {
    user_id: id,
    name: `${first_name} ${last_name}`.trim(),
    email,
    signed: report.issued,
    qc_reason: isOverride ? qc_reason : null,
  };
  const digest = wordingDigest(report, status);
  const first = report.notes.firstSignature;
  const isSeconding = first?.digest === digest && first.signature.user_id !== id;
  const signatures = isSeconding ? [first.signature, signature] : [signature];
  requireFitToSign(
    report,
    closing,
    signatures.some((each) => each.qc_reason !== null),
  );

  if (report.panel.second_reviewer && !isSeconding) {
    await commitIfUnchanged(context, report, (db) =>
      saveReview(db, sample.id, { first_signature: toJson({ signature, status, digest }) }),
    );
    return null;
  }
  await freeze(context, report, status, signatures);
  return report.notes.version;
}

export async function reopenSample(context: Context, sampleId: number, reason: string): Promise<void> {
  await atomically(context.db, async (db) => {
    const { status, name } = await lockSample({ ...context, db }, sampleId);
    requireInPerson(context.caller);
    if (status === 'open') throw new HttpError(409, 'report:closing.open', { name });
    await saveReview(db, sampleId, { amendment_reason: reason });
    await db.updateTable('samples').set({ status: 'open' }).where('id', '=', sampleId).execute();
  });
}
