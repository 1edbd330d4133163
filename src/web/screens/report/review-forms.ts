import { CONFIRMATIONS, reports, type Review } from '../../../core/contract/reports.js';
import { PATHOGEN_CLASSES } from '../../../core/variants/classes.js';
import { ZYGOSITIES } from '../../../core/variants/columns.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import { geneListOptions } from '../../components/choices.js';
import { named, optionsOf, type Field } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';

const label = (name: string) => t(`web:report.${name}`);

export const remarkFields = (): Field[] => [
  {
    name: 'confirmation',
    label: label('confirmation'),
    type: 'one',
    options: optionsOf(CONFIRMATIONS, 'web:report.confirmed'),
  },
  { name: 'confirmation_method', label: label('confirmationMethod') },
  { name: 'is_secondary', label: label('isSecondary'), type: 'switch', isWide: true },
  {
    name: 'is_carrier',
    label: label('isCarrier'),
    type: 'switch',
    help: label('isCarrierHelp'),
    isWide: true,
  },
];

export function editReview(id: number, review: Review): Promise<unknown> {
  const used = review.gene_lists.map((list) => list.id);
  let known = review.gene_lists;
  return openForm({
    title: t('web:tabs.report'),
    schema: reports.edit.input,
    given: { id },
    initial: { ...review, lists: used },
    fields: [
      { name: 'conclusion', label: label('conclusion'), type: 'multiline', help: label('printedHelp') },
      { name: 'secondary_consent', label: label('consent'), nullable: true, help: label('consentHelp') },
      {
        name: 'lists',
        label: label('geneLists'),
        type: 'some',
        options: async () => [...named(review.gene_lists), ...(await geneListOptions())],
        help: label('geneListsHelp'),
      },
    ],
    // A list that was already named keeps the version that was reviewed.
    prepare: ({ lists, ...values }) => ({
      ...values,
      gene_lists: (lists as number[]).map((each) => known.find((list) => list.id === each) ?? { id: each }),
    }),
    restore(key, theirs) {
      if (key !== 'gene_lists') return undefined;
      known = theirs as Review['gene_lists'];
      return { lists: known.map((list) => list.id) };
    },
    submit: (input) => api.reports.edit(input),
  });
}

export function editFinding(id: number, finding?: Review['findings'][number]): Promise<unknown> {
  const fields: Field[] = [
    { name: 'method', label: label('method'), help: label('methodHelp') },
    { name: 'gene', label: t('columns:gene') },
    { name: 'transcript', label: t('columns:transcript') },
    { name: 'change', label: label('change') },
    {
      name: 'zygosity',
      label: t('columns:hz'),
      type: 'one',
      nullable: true,
      options: optionsOf(ZYGOSITIES, 'core:zygosity'),
    },
    {
      name: 'pathogen_class',
      label: t('web:mutations.class'),
      type: 'one',
      options: optionsOf(PATHOGEN_CLASSES, 'mutations:class'),
    },
    ...remarkFields(),
    { name: 'conclusion', label: label('conclusion'), type: 'multiline', help: label('printedHelp') },
  ];
  const form = { title: label('otherFinding'), columns: 2, fields };
  if (!finding)
    return openForm({
      ...form,
      given: { id },
      schema: reports.addFinding.input,
      submit: (input) => api.reports.addFinding(input),
    });
  return openForm({
    ...form,
    initial: finding,
    given: { id, finding_id: finding.id },
    schema: reports.updateFinding.input,
    submit: (input) => api.reports.updateFinding(input),
  });
}
