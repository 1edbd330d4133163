import type { classification } from '../../../core/contract/classification.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { acceptPanel } from './accept-panel.js';
import { classify } from './classify.js';
import { saveDecided } from './decisions.js';
import { searchTumourTypes } from './knowledge.js';
import { findForWorksheet } from './queries.js';
import { worksheetOf, withGrounds } from './worksheet.js';

export const classificationRoutes: Handlers<typeof classification> = {
  async get(context, input) {
    const { result, row } = await findForWorksheet(context, input);
    return worksheetOf(context, result, row);
  },

  async decide(context, input) {
    const { result, row } = await findForWorksheet(context, input);
    await saveDecided(
      context,
      result,
      row,
      await withGrounds(context, result, row, input.criteria),
      input.was,
    );
    return worksheetOf(context, result, row);
  },

  async acceptPanel(context, input) {
    const { result, row } = await findForWorksheet(context, input);
    await acceptPanel(context, result, row, input);
    return worksheetOf(context, result, row);
  },

  tumourTypes: searchTumourTypes,

  async classify(context, input) {
    const { result, row } = await findForWorksheet(context, input);
    await classify(context, result, row, input);
    return worksheetOf(context, result, row);
  },
};
