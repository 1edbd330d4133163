import { Readable } from 'node:stream';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { exchange, ExchangeFormat } from '../../../core/contract/exchange.js';
import { signedContentSchema, type SignedData } from '../../../core/contract/signed-content.js';
import { requireSampleEvenDeleted } from '../../reporting/reports/queries.js';
import type { Database } from '../../platform/database/open.js';
import type { Context, FileReply } from '../../platform/requests/handler.js';
import { reportFileName } from '../../reporting/reports/files.js';
import { signedContent } from '../../reporting/signing/versions.js';
import { fhirBundle } from './fhir.js';
import { phenopacketOf } from './phenopacket.js';

const WRITERS = {
  fhir: { type: 'application/fhir+json', write: fhirBundle },
  phenopacket: { type: 'application/json', write: phenopacketOf },
};

/** The formats allow no empty list. */
export const withoutEmpties = (content: object): object =>
  JSON.parse(
    JSON.stringify(content, (_, value: unknown) =>
      Array.isArray(value) && value.length === 0 ? undefined : value,
    ),
  ) as object;

export const jsonFile = (name: string, type: string, content: object): FileReply => ({
  type,
  name,
  open: () => Readable.from([`${JSON.stringify(content, null, 2)}\n`]),
});

export async function readSigned(
  db: Database,
  sampleId: number,
  version: number | undefined,
): Promise<SignedData> {
  const { bytes } = await signedContent(db, sampleId, version);
  return signedContentSchema.parse(JSON.parse(bytes.toString()));
}

export async function exchangeFile(
  context: Context,
  format: ExchangeFormat,
  { id, version, language = context.language }: ParsedInputOf<typeof exchange.fhir>,
): Promise<FileReply> {
  const sample = await requireSampleEvenDeleted(context, id);
  const report = await readSigned(context.db, id, version);
  const { type, write } = WRITERS[format];
  return jsonFile(
    reportFileName(sample, `report-${report.number}.${format}.json`),
    type,
    withoutEmpties(write(report, language)),
  );
}
