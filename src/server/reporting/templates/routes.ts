import { Readable } from 'node:stream';
import { SITUATIONS, type advice } from '../../../core/contract/advice.js';
import type { reportTemplates } from '../../../core/contract/reports.js';
import { attachmentKey } from '../../laboratory/attachments/content.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { starterTemplate } from '../documents/starter.js';
import { DOCX_TYPE } from '../documents/word-xml.js';
import { adviceView, loadAdvice, saveAdvice } from '../drafts/advice-texts.js';
import { listTemplates, requireTemplate } from './queries.js';
import { createTemplate, removeTemplate, updateTemplate } from './rules.js';
import { templateFields, templateView } from './views.js';

export const reportTemplateRoutes: Handlers<typeof reportTemplates> = {
  async list(context, input) {
    const { count, rows } = await listTemplates(context, input);
    return { count, results: rows.map(templateView) };
  },

  starter: ({ language }) => ({
    type: DOCX_TYPE,
    name: `starter.${language}.docx`,
    open: async () => Readable.from([await starterTemplate(language)]),
  }),

  fields: templateFields,

  async download({ db, storage }, { id }) {
    const { file } = await requireTemplate(db, id);
    return { type: DOCX_TYPE, name: file.name, open: () => storage.read(attachmentKey(file)) };
  },

  create: createTemplate,

  update: updateTemplate,

  remove: removeTemplate,
};

export const adviceRoutes: Handlers<typeof advice> = {
  async list({ db, language }) {
    const texts = await loadAdvice(db);
    return { count: SITUATIONS.length, results: SITUATIONS.map((each) => adviceView(texts, each, language)) };
  },

  update: saveAdvice,
};
