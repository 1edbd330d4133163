// Signed reports: files that are written once and afterwards only read.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ReportFormat, SignedReport } from '../../../core/contract/reports.js';
import { VaryaError } from '../../../core/errors.js';
import type { Language } from '../../../core/i18n/translate.js';
import type { Database } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson } from '../../platform/database/values.js';
import { notFound } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { reportNumber } from '../drafts/report-number.js';

type SignedFile = SignedReport['files'][number];
interface Rendition {
  language: Language;
  format: ReportFormat;
}

export const signedFileKey = (prefix: string, { language, format }: Rendition): string =>
  `${prefix}/${language}.${format}`;
export const checksumOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

export async function storeSigned(
  { config, storage }: Pick<Services, 'config' | 'storage'>,
  prefix: string,
  rendition: Rendition,
  bytes: Buffer,
): Promise<SignedFile> {
  const folder = join(config.home, 'tmp');
  const path = join(folder, randomUUID());
  await mkdir(folder, { recursive: true });
  try {
    await writeFile(path, bytes, { flush: true });
    await storage.moveIn(signedFileKey(prefix, rendition), path);
  } finally {
    await rm(path, { force: true });
  }
  return { ...rendition, size: bytes.length, sha256: checksumOf(bytes) };
}

/** What `signedView` reads, of `signed_reports` joined with `annotation_runs`. */
export const SIGNED_COLUMNS = [
  'signed_reports.sample_id',
  'signed_reports.version',
  'signed_reports.status',
  'signed_reports.amendment_reason',
  'signed_reports.signatures',
  'signed_reports.content_sha256',
  'signed_reports.files',
  'signed_reports.created',
  'annotation_runs.uuid as result_uuid',
] as const;

type SignedRow = Omit<Tables['signed_reports'], 'id' | 'annotation_run_id' | 'storage_prefix' | 'content'> &
  Pick<SignedReport, 'result_uuid'>;

export function signedView(row: SignedRow): SignedReport {
  const { sample_id, version, status, amendment_reason, content_sha256, created, result_uuid } = row;
  return {
    number: reportNumber(sample_id, version),
    version,
    status,
    result_uuid,
    replaces: version > 1 ? reportNumber(sample_id, version - 1) : null,
    amendment_reason,
    signatures: fromJson(row.signatures).map((signature) => ({
      ...signature,
      name: signature.name || signature.email,
      is_local: Boolean(signature.is_local),
    })),
    files: fromJson(row.files),
    content_sha256,
    created,
  };
}

/** Oldest first. */
export async function signedReports(db: Database, sampleId: number): Promise<SignedReport[]> {
  const rows = await db
    .selectFrom('signed_reports')
    .leftJoin('annotation_runs', 'annotation_runs.id', 'signed_reports.annotation_run_id')
    .select(SIGNED_COLUMNS)
    .where('sample_id', '=', sampleId)
    .orderBy('version')
    .execute();
  return rows.map(signedView);
}

/** The last, unless one is named. */
async function requireSigned(db: Database, sampleId: number, version: number | undefined) {
  let query = db.selectFrom('signed_reports').selectAll().where('sample_id', '=', sampleId);
  if (version) query = query.where('version', '=', version);
  const report = await query.orderBy('version', 'desc').executeTakeFirst();
  if (!report) throw notFound('report:version.notFound', reportNumber(sampleId, version ?? 1));
  return report;
}

export async function signedContent(
  db: Database,
  sampleId: number,
  version: number | undefined,
): Promise<{ number: string; bytes: Buffer }> {
  const report = await requireSigned(db, sampleId, version);
  const number = reportNumber(sampleId, report.version);
  if (report.content === null) throw new VaryaError('report:version.onlyFiles', { number });
  const bytes = Buffer.from(report.content);
  if (checksumOf(bytes) !== report.content_sha256) throw new VaryaError('report:version.damaged', { number });
  return { number, bytes };
}

/** A file that is no longer what was signed is not handed out. */
export async function findSigned(
  { db, storage }: Pick<Services, 'db' | 'storage'>,
  sampleId: number,
  wanted: Rendition & { version?: number },
): Promise<{ number: string; read(): Promise<Buffer> }> {
  const report = await requireSigned(db, sampleId, wanted.version);
  const number = reportNumber(sampleId, report.version);
  const signed = fromJson(report.files).find(
    ({ language, format }) => language === wanted.language && format === wanted.format,
  );
  return {
    number,
    async read() {
      const bytes = await buffer(await storage.read(signedFileKey(report.storage_prefix, wanted)));
      if (checksumOf(bytes) !== signed?.sha256) throw new VaryaError('report:version.damaged', { number });
      return bytes;
    },
  };
}
