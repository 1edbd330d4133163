import type { sampleImport } from '../../../core/contract/sample-import.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { commitImport, previewImport } from './rules.js';

export const sampleImportRoutes: Handlers<typeof sampleImport> = {
  preview: previewImport,
  commit: commitImport,
};
