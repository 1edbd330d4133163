import { ANALYSIS_METHODS, MUTATION_TYPES, SEXES } from '../../../core/analysis/kinds.js';
import { PATIENT_FIELDS } from '../../../core/contract/patient.js';
import { samples, type Sample } from '../../../core/contract/samples.js';
import { allPages } from '../../../core/sdk/lookups.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import { phenotypeOptions } from '../../components/choices.js';
import { named, optionsOf, type Field, type Values } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { uploadedFile } from '../../upload/one-file.js';
import { analyse } from './analysis.js';

const PATIENT_TYPES: Record<string, Field['type']> = {
  admission_date: 'date',
  year_of_birth: 'number',
  diagnosis: 'multiline',
  extra_info: 'multiline',
};

async function fileOptions(search: string) {
  const { results } = await api.files.list({ search, status: ['uploaded'] });
  return results.map(({ id, original_file_name }) => ({ value: id, label: original_file_name }));
}

function sampleFields(project_id: number, sample?: Sample): Field[] {
  const label = (name: string) => t(`web:sample.${name}`);
  const relatives = async () =>
    named(
      (await allPages((page) => api.samples.list({ ...page, project_id }))).filter(
        ({ id }) => id !== sample?.id,
      ),
    );
  const asPanel = sample ? undefined : t('web:samples.asPanel');
  const isNew = () => !sample;
  return [
    { name: 'name', label: t('core:field.name') },
    {
      name: 'type_vc',
      label: t('core:field.type'),
      type: 'one',
      options: optionsOf(MUTATION_TYPES, 'core:type'),
      help: asPanel,
    },
    {
      name: 'type_hs',
      label: t('core:field.method'),
      type: 'one',
      options: optionsOf(ANALYSIS_METHODS, 'core:method'),
      help: asPanel,
    },
    {
      name: 'file_ids',
      label: label(sample ? 'otherFiles' : 'files'),
      type: 'some',
      options: fileOptions,
      isSearched: true,
      isWide: true,
    },
    { name: 'calls', label: label('imported'), type: 'file', accept: '.vcf,.gz,.bam,.cram', isShown: isNew },
    { name: 'column', label: label('column'), nullable: true, isShown: ({ calls }) => Boolean(calls) },
    { name: 'analyse', label: label('analyseNow'), type: 'switch', isShown: isNew },
    {
      name: 'phenotypes',
      label: label('phenotypes'),
      type: 'tags',
      options: phenotypeOptions,
      isSearched: true,
      isWide: true,
    },
    { name: 'run', label: label('run'), nullable: true },
    {
      name: 'tumour_type',
      label: label('tumour_type'),
      nullable: true,
      help: label('tumourHelp'),
      isShown: ({ type_vc }) => type_vc === 'somat',
    },
    { name: 'is_control', label: label('is_control'), type: 'switch' },
    { name: 'family', label: label('family'), type: 'heading' },
    { name: 'gender', label: t('core:field.sex'), type: 'one', options: optionsOf(SEXES, 'qc:sex') },
    {
      name: 'affected',
      label: label('affected'),
      type: 'one',
      options: optionsOf(['true', 'false'], 'web:sample.status'),
      nullable: true,
    },
    { name: 'patient_id', label: label('patient_id'), nullable: true },
    { name: 'father_id', label: t('columns:father'), type: 'one', options: relatives, nullable: true },
    { name: 'mother_id', label: t('columns:mother'), type: 'one', options: relatives, nullable: true },
    { name: 'patient', label: label('patient'), type: 'heading' },
    ...PATIENT_FIELDS.map((name): Field => ({
      name,
      label: label(name),
      type: PATIENT_TYPES[name],
      nullable: true,
    })).sort((a, b) => Number(a.type === 'multiline') - Number(b.type === 'multiline')),
  ];
}

/** Files are sent only if some were chosen, so that an edit leaves a sample's own alone. */
function prepare({ affected, file_ids, ...values }: Values): object {
  return {
    ...values,
    affected: affected === null ? null : affected === 'true',
    ...((file_ids as number[]).length > 0 && { file_ids }),
  };
}

export async function addSample(project_id: number): Promise<void> {
  const added = await openForm({
    ...{
      title: t('web:samples.add'),
      columns: 3,
      fields: sampleFields(project_id),
      initial: { analyse: true },
    },
    ...{ schema: samples.create.input, given: { project_id }, prepare },
    async submit(input, { calls, column, analyse: isWanted }) {
      const imported =
        calls instanceof File
          ? { file_id: await uploadedFile(calls), column: column as string | null }
          : undefined;
      const sample = await api.samples.create({ ...input, imported });
      return isWanted && sample.file_ids.length > 0 ? sample : undefined;
    },
  });
  if (added) await analyse([added], 'create');
}

const affectedChoice = (affected: unknown) => (typeof affected === 'boolean' ? String(affected) : '');

export function editSample(sample: Sample): Promise<unknown> {
  return openForm({
    ...{ title: sample.name, columns: 3, fields: sampleFields(sample.project_id, sample) },
    initial: { ...sample, file_ids: [], affected: affectedChoice(sample.affected) },
    seen: { file_ids: sample.file_ids },
    restore: (key, theirs) => (key === 'affected' ? { affected: affectedChoice(theirs) } : undefined),
    schema: samples.update.input,
    given: { id: sample.id },
    prepare,
    submit: (input) => api.samples.update(input),
  });
}
