import { MUTATION_TYPES, type MutationType } from '../../../core/analysis/kinds.js';
import type { Database } from '../../platform/database/open.js';
import { fieldError } from '../../platform/errors.js';

/** For the `report_template_germ` and `report_template_somat` fields of an input. */
export async function requireTemplateChoices(
  db: Database,
  choices: { [Type in MutationType as `report_template_${Type}`]?: number | null },
): Promise<void> {
  for (const type_vc of MUTATION_TYPES) {
    const id = choices[`report_template_${type_vc}`];
    if (
      id &&
      !(await db
        .selectFrom('report_templates')
        .select('id')
        .where((eb) => eb.and({ id, type_vc }))
        .executeTakeFirst())
    )
      throw fieldError(`report_template_${type_vc}`, 'report:template.notOfType', {
        id,
        type: { key: `core:type.${type_vc}` },
      });
  }
}
