import { MUTATION_TYPES } from '../../../core/analysis/kinds.js';
import { AB_OPERATORS, mutations, type Mutation } from '../../../core/contract/mutations.js';
import { PATHOGEN_CLASSES } from '../../../core/variants/classes.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import { toast } from '../../app/toast.js';
import { asOptions, panelOptions, phenotypeOptions } from '../../components/choices.js';
import { optionsOf, type Field, type Values } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';

export const CONCLUSIONS = MUTATION_TYPES.flatMap((type) =>
  (['conclusion', 'long_conclusion', 'description'] as const).map((text) => ({
    type,
    name: `${type}_${text}` as const,
    label: () => `${t(`web:mutations.${text}`)} (${t(`core:type.${type}`)})`,
  })),
);

export const mutationName = ({ gene, cdna, cpra }: Pick<Mutation, 'gene' | 'cdna' | 'cpra'>): string =>
  cdna ? `${gene} ${cdna}` : cpra;

const isArtifact = (values: Values) => values.is_artifact === true;

const fields = (isNew: boolean): Field[] => [
  {
    name: 'variant',
    label: t('web:variant'),
    help: t('web:mutations.variantHelp'),
    isWide: true,
    isShown: () => isNew,
  },
  {
    name: 'pathogen_class',
    label: t('web:mutations.class'),
    type: 'one',
    options: optionsOf(PATHOGEN_CLASSES.toReversed(), 'mutations:class'),
  },
  {
    name: 'clinical_relevance',
    label: t('web:mutations.relevance'),
    type: 'one',
    nullable: true,
    options: optionsOf([1, 2, 3, 4], 'mutations:relevance'),
  },
  {
    name: 'mutation_type',
    label: t('core:field.type'),
    type: 'one',
    options: optionsOf(MUTATION_TYPES, 'core:type'),
  },
  {
    name: 'phenotypes',
    label: t('web:menu.phenotypes'),
    type: 'tags',
    isSearched: true,
    options: phenotypeOptions,
  },
  { name: 'source', label: t('web:mutations.source') },
  { name: 'reason', label: t('web:reason'), help: t('variants:decision.reasonHelp'), isReason: true },
  ...CONCLUSIONS.map(({ type, name, label }): Field => ({
    name,
    label: label(),
    type: 'multiline',
    isShown: (values) => values.mutation_type === type || values[name] !== '',
  })),
  { name: 'is_artifact', label: t('web:mutations.artifact'), type: 'switch', isWide: true },
  {
    name: 'technical_artifact.ab.operator',
    label: t('web:mutations.artifactWhen'),
    type: 'one',
    options: asOptions(AB_OPERATORS),
    help: t('web:mutations.artifactWhenHelp'),
    isShown: isArtifact,
  },
  {
    name: 'technical_artifact.ab.value',
    label: t('web:mutations.artifactAb'),
    type: 'number',
    isShown: isArtifact,
  },
  {
    name: 'technical_artifact.panels',
    label: t('web:menu.panels'),
    type: 'some',
    options: panelOptions,
    help: t('web:mutations.artifactPanelsHelp'),
    isWide: true,
    isShown: isArtifact,
  },
];

function prepare(values: Values): Values {
  const artifact = values.technical_artifact as { ab: Values } | undefined;
  const hasCondition = Object.values(artifact?.ab ?? {}).some((part) => part !== undefined);
  return {
    ...values,
    technical_artifact: artifact ? { ...artifact, ab: hasCondition ? artifact.ab : null } : null,
  };
}

export async function addMutation(id: number): Promise<void> {
  const added = await openForm({
    title: t('web:mutations.add'),
    fields: fields(true),
    columns: 2,
    prepare,
    schema: mutations.add.input,
    given: { id },
    initial: { mutation_type: 'germ', pathogen_class: 'NOCLASS' },
    submit: (input) => api.mutations.add(input),
  });
  added?.warnings.forEach(toast.error);
}

export function editMutation(id: number, mutation: Mutation): Promise<unknown> {
  return openForm({
    title: mutationName(mutation),
    fields: fields(false),
    columns: 2,
    prepare,
    schema: mutations.update.input,
    given: { id, mutation_id: mutation.id },
    initial: { ...mutation, is_artifact: mutation.technical_artifact },
    restore: (key, theirs) =>
      key === 'technical_artifact' ? { technical_artifact: theirs, is_artifact: theirs } : undefined,
    submit: (input) => api.mutations.update(input),
  });
}

export function removeMutation(id: number, mutation: Mutation): Promise<unknown> {
  return openForm({
    title: t('web:deleteOne', { name: mutationName(mutation) }),
    action: t('web:delete'),
    success: t('web:deleted'),
    fields: [{ name: 'reason', label: t('web:reason') }],
    schema: mutations.remove.input,
    given: { id, mutation_id: mutation.id },
    submit: (input) => api.mutations.remove(input),
  });
}
