import { EXCHANGE_FORMATS } from '../contract/exchange.js';
import { REPORT_FORMATS } from '../contract/reports.js';
import type { CallOptions, Download, VaryaClient } from './client.js';

/** Only a signed report has these. */
export const DATA_FORMATS = ['json', ...EXCHANGE_FORMATS] as const;
export const SAVED_FORMATS = [...REPORT_FORMATS, ...DATA_FORMATS] as const;
export type SavedFormat = (typeof SAVED_FORMATS)[number];

export function downloadReport(
  api: VaryaClient['api'],
  { format, ...report }: { id: number; format: SavedFormat; version?: number },
  options?: CallOptions,
): Promise<Download> {
  if (format === 'json') return api.reports.content(report, options);
  if (format === 'fhir' || format === 'phenopacket') return api.exchange[format](report, options);
  return api.reports.download({ ...report, format }, options);
}

/** `S1.fhir.json` is a FHIR bundle. A name that says nothing is a PDF's. */
export function formatOfName(name: string): SavedFormat {
  const ending = /\.(docx|(?:fhir|phenopacket)(?=\.json$)|json)(?:\.json)?$/i.exec(name)?.[1]?.toLowerCase();
  return SAVED_FORMATS.find((format) => format === ending) ?? 'pdf';
}
