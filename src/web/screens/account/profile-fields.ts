import { MUTATION_TYPES } from '../../../core/analysis/kinds.js';
import { t } from '../../app/language.js';
import { templateOptions } from '../../components/choices.js';
import type { Field } from '../../components/fields.js';

/** What both a person and the staff can edit in an account. */
export const profileFields = (): Field[] => [
  { name: 'first_name', label: t('web:login.firstName') },
  { name: 'last_name', label: t('web:login.lastName') },
  ...MUTATION_TYPES.map((type): Field => ({
    name: `report_template_${type}`,
    label: t(`web:account.template.${type}`),
    help: t('web:account.templateHelp'),
    type: 'one',
    nullable: true,
    options: templateOptions(type),
  })),
];
