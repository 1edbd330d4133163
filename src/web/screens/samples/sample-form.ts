import { z } from 'zod';
import { ANALYSIS_METHODS, MUTATION_TYPES, SEXES } from '../../../core/analysis/kinds.js';
import { PATIENT_FIELDS, CONSENTS } from '../../../core/contract/patient.js';
import { importedSchema, MAX_FURTHER_VCFS, samples, type Sample } from '../../../core/contract/samples.js';
import { isAlignmentName } from '../../../core/fastq/names.js';
import { possibleNormals } from '../../../core/format/pairs.js';
import { allPages } from '../../../core/sdk/lookups.js';
import { uniqueKey } from '../../../core/sdk/unique-key.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import { phenotypeOptions } from '../../components/choices.js';
import { named, optionsOf, type Field, type Values } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { formUpload } from '../../upload/form-upload.js';
import { analyse } from './analysis.js';
import { createUnlessCancelled, requirePossible } from './create-sample.js';
import { tumourTypeOptions } from './tumour-types.js';

const PATIENT_TYPES: Record<string, Field['type']> = {
  collection_date: 'date',
  admission_date: 'date',
  date_of_birth: 'date',
  year_of_birth: 'number',
  secondary_choice: 'one',
  tumour_purity: 'number',
  diagnosis: 'multiline',
  extra_info: 'multiline',
};

async function fileOptions(search: string) {
  const { results } = await api.files.list({ search, status: ['uploaded'] });
  return results.map(({ id, original_file_name }) => ({ value: id, label: original_file_name }));
}

const hasNoReads = ({ file_ids }: Values) => (file_ids as number[]).length === 0;
const mayBeVcf = (file: unknown) => Boolean(file) && !isAlignmentName((file as { name: string }).name);

const FURTHER = Array.from({ length: MAX_FURTHER_VCFS }, (_, at) => `vcf${at}`);

function sampleFields(project_id: number, sample?: Sample): Field[] {
  const label = (name: string) => t(`web:sample.${name}`);
  const relatives = (role: 'father' | 'mother') => async () => {
    const all = await allPages((page) => api.samples.list({ ...page, project_id }));
    const others = all.filter(({ id }) => id !== sample?.id);
    const present = sample?.[`${role}_id`];
    if (!sample || !present || others.some(({ id }) => id === present)) return named(others);
    const deleted = (await api.families.get({ id: sample.id })).deleted_parents.filter(
      ({ id }) => id === present,
    );
    const wording = (name: string | null) =>
      name === null ? t('signing:list.purged') : t('signing:list.inTrash', { name });
    return named([...deleted.map(({ id, name }) => ({ id, name: wording(name) })), ...others]);
  };
  async function normals() {
    const all = await allPages((page) => api.samples.list({ ...page, project_id }));
    const gone =
      sample?.normal_id && sample.normal_name === null
        ? [{ id: sample.normal_id, name: t('pairs:deleted') }]
        : [];
    return named([...gone, ...possibleNormals(all, sample)]);
  }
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
      label: label(sample?.file_ids.length ? 'otherFiles' : 'files'),
      type: 'some',
      options: fileOptions,
      isSearched: true,
      isWide: true,
    },
    {
      name: 'imported.file_id',
      label: label(sample?.file_ids.length ? 'otherImported' : 'imported'),
      type: 'file',
      accept: '.vcf,.gz,.bam,.cram',
      nullable: !sample?.imported,
      isWide: true,
      isShown: hasNoReads,
    },
    {
      name: 'imported.column',
      label: label('column'),
      help: label('columnHelp'),
      nullable: true,
      isShown: (values) => hasNoReads(values) && mayBeVcf(values['imported.file_id']),
    },
    ...FURTHER.map((key, at): Field => ({
      name: `imported.further.${key}`,
      label: label('further'),
      help: at === 0 ? label('furtherHelp') : undefined,
      type: 'file',
      accept: '.vcf,.gz',
      nullable: true,
      isWide: true,
      // Each shows once the one before it is chosen.
      isShown: (values) =>
        hasNoReads(values) &&
        mayBeVcf(values['imported.file_id']) &&
        (at === 0 || FURTHER.slice(at - 1).some((each) => values[`imported.further.${each}`])),
    })),
    { name: 'analyse', label: label('analyseNow'), type: 'switch', isShown: isNew },
    ...['phenotypes', 'absent_phenotypes'].map((name): Field => ({
      name,
      label: label(name),
      type: 'tags',
      options: phenotypeOptions,
      isSearched: true,
      isWide: true,
    })),
    { name: 'run', label: label('run'), nullable: true },
    {
      name: 'tumour_type',
      label: label('tumour_type'),
      type: 'one',
      options: (typed) => tumourTypeOptions(typed, sample?.tumour_type),
      isSearched: true,
      nullable: true,
      help: t('acmg:tumourType.search'),
      isShown: ({ type_vc }) => type_vc === 'somat',
    },
    {
      name: 'normal_id',
      label: t('pairs:normal'),
      help: t('pairs:normalHelp'),
      type: 'one',
      options: normals,
      nullable: true,
      isShown: ({ type_vc, normal_id }) => type_vc !== 'germ' || Boolean(normal_id),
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
    {
      name: 'father_id',
      label: t('columns:father'),
      type: 'one',
      options: relatives('father'),
      nullable: true,
    },
    {
      name: 'mother_id',
      label: t('columns:mother'),
      type: 'one',
      options: relatives('mother'),
      nullable: true,
    },
    {
      name: 'familial_variants',
      label: label('familial_variants'),
      help: label('familialHelp'),
      type: 'tags',
      isWide: true,
    },
    { name: 'patient', label: label('patient'), type: 'heading' },
    ...PATIENT_FIELDS.map((name): Field => ({
      name,
      label: label(name),
      type: PATIENT_TYPES[name],
      ...(name === 'secondary_choice' && {
        options: optionsOf(CONSENTS, 'core:consent'),
        help: label('secondaryHelp'),
      }),
      isShown: ({ type_vc }) => name !== 'tumour_purity' || type_vc !== 'germ',
      nullable: true,
    })).sort((a, b) => Number(a.type === 'multiline') - Number(b.type === 'multiline')),
  ];
}

/** Files are sent only if some were chosen, so that an edit leaves a sample's own alone. */
function prepare({ affected, file_ids, imported, ...values }: Values): object {
  const { further: chosen, ...first } = (imported ?? {}) as Values;
  const further = Object.values(chosen ?? {}).filter(Boolean);
  return {
    ...values,
    affected: affected === null ? null : affected === 'true',
    ...((file_ids as number[]).length > 0 && { file_ids }),
    ...(Boolean(first.file_id) && { imported: { ...first, ...(further.length > 0 && { further }) } }),
  };
}

/** A file that has just been chosen has no id until it is sent. */
const chosenFile = importedSchema.shape.file_id.or(z.instanceof(File));
const chosenImport = {
  imported: importedSchema
    .extend({ file_id: chosenFile, further: z.array(chosenFile).optional() })
    .optional(),
};

async function sentImport(
  imported: z.output<typeof chosenImport.imported>,
  send: (file: File) => Promise<number>,
): Promise<z.output<typeof importedSchema> | undefined> {
  if (!imported) return undefined;
  const ids: number[] = [];
  for (const file of [imported.file_id, ...(imported.further ?? [])])
    ids.push(file instanceof File ? await send(file) : file);
  const [file_id = 0, ...further] = ids;
  return { file_id, column: imported.column, ...(further.length > 0 && { further }) };
}

export async function addSample(project_id: number): Promise<void> {
  const upload = formUpload(t('web:sample.addHelp'));
  const idempotency_key = uniqueKey();
  const triedNames = new Set<string>();
  const added = await openForm({
    title: t('web:samples.add'),
    columns: 3,
    notice: upload.notice,
    fields: sampleFields(project_id),
    initial: { analyse: true },
    schema: samples.create.input.extend(chosenImport),
    given: { project_id, idempotency_key },
    prepare,
    async submit({ imported: chosen, ...input }, values, signal) {
      const isAnalysed = values.analyse === true;
      const file = chosen?.file_id instanceof File ? chosen.file_id : undefined;
      await requirePossible({ input, file, isAnalysed, mayExist: triedNames.has(input.name) }, signal);
      const imported = await sentImport(chosen, (each) => upload.send(each, signal));
      triedNames.add(input.name);
      const sample = await createUnlessCancelled({ ...input, imported }, signal);
      return isAnalysed && sample.file_ids.length > 0 ? sample : undefined;
    },
  });
  if (added) await analyse([added], 'create');
}

const affectedChoice = (affected: unknown) => (typeof affected === 'boolean' ? String(affected) : '');

/** As the form's fields hold it. Only a file's owner can ask for its name. */
function importChoice(
  imported: Sample['imported'],
  files: { id: number; original_file_name: string }[] = [],
): object | null {
  if (!imported) return null;
  const choice = (id: number) => ({
    id,
    name: files.find((file) => file.id === id)?.original_file_name ?? t('web:sample.importedFile'),
  });
  const further = Object.fromEntries((imported.further ?? []).map((id, at) => [FURTHER[at]!, choice(id)]));
  return { file_id: choice(imported.file_id), column: imported.column, further };
}

function restore(key: string, theirs: unknown): object | undefined {
  if (key === 'imported') return { imported: importChoice(theirs as Sample['imported']) };
  return key === 'affected' ? { affected: affectedChoice(theirs) } : undefined;
}

export async function editSample(sample: Sample): Promise<unknown> {
  const upload = formUpload(t('web:sample.editHelp'));
  const files = sample.imported ? (await api.files.list({ ids: sample.file_ids })).results : [];
  return openForm({
    title: sample.name,
    columns: 3,
    notice: upload.notice,
    fields: sampleFields(sample.project_id, sample),
    initial: {
      ...sample,
      file_ids: [],
      imported: importChoice(sample.imported, files),
      affected: affectedChoice(sample.affected),
    },
    seen: { file_ids: sample.file_ids },
    restore,
    schema: samples.update.input.extend(chosenImport),
    given: { id: sample.id },
    prepare,
    async submit({ imported: chosen, ...input }, _values, signal) {
      const imported = await sentImport(chosen, (file) => upload.send(file, signal));
      return api.samples.update({ ...input, imported });
    },
  });
}
