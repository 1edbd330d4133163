import { REPORT_FORMATS, type SignedReport } from '../../../core/contract/reports.js';
import { LANGUAGES } from '../../../core/i18n/translate.js';
import { DATA_FORMATS, downloadReport } from '../../../core/sdk/report-files.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import type { Action } from '../../components/ActionMenu.js';
import { download } from '../../components/download.js';

export const reportDownloads = (id: number, version?: number): Action[] =>
  LANGUAGES.flatMap((language) =>
    REPORT_FORMATS.map((format) => ({
      label: `${format.toUpperCase()}, ${t(`web:language.${language}`)}`,
      run: () => download(api.reports.download({ id, format, language, version })),
    })),
  );

export function signedDownloads(id: number, { version, content_sha256 }: SignedReport): Action[] {
  const asData = DATA_FORMATS.map((format) => ({
    label: t(`exchange:format.${format}`),
    run: () => download(downloadReport(api, { id, format, version })),
  }));
  return [...reportDownloads(id, version), ...(content_sha256 ? asData : [])];
}
