import { families } from '../../../core/contract/families.js';
import { change } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm, showDialog } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import { openForm } from '../../components/form-dialog.js';
import { Note, SmallTable, Warnings } from '../../components/Section.js';

export async function importPedigree(id: number): Promise<void> {
  const title = t('web:import.pedigree');
  const checked = await openForm({
    title,
    action: t('web:import.preview'),
    success: null,
    schema: families.importPed.input,
    given: { id, dry_run: true },
    fields: [
      {
        name: 'file',
        label: t('web:chooseFile'),
        type: 'file',
        kind: 'table',
        help: t('web:import.pedigreeHelp'),
      },
    ],
    submit: async (input) => ({ file: input.file, ...(await api.families.importPed(input)) }),
  });
  if (!checked) return;
  const rows = checked.rows
    .filter(({ sample_id }) => sample_id !== null)
    .map(({ name, father, mother, gender, affected }) => [
      name,
      father,
      mother,
      t(`qc:sex.${gender}`),
      affected !== null && t(`web:sample.status.${affected}`),
    ]);
  const details = (
    <>
      <Warnings texts={checked.warnings} />
      <SmallTable
        headings={[
          t('core:field.sample'),
          t('columns:father'),
          t('columns:mother'),
          t('core:field.sex'),
          t('web:sample.affected'),
        ]}
        rows={rows}
      />
    </>
  );
  if (await confirm(title, t('web:import.commit'), details))
    await change(() => api.families.importPed({ id, file: checked.file, was: checked.was }), t('web:saved'));
}

export async function checkIdentity(id: number): Promise<void> {
  const { findings, pairs, undecided_pairs: undecided } = await api.identity.check({ id });
  await showDialog(
    t('web:identity.title'),
    <>
      <Warnings texts={findings.map(({ detail }) => detail)} />
      {findings.length === 0 && t('web:identity.none')}
      <Note>{t('web:identity.pairs', { pairs, undecided })}</Note>
    </>,
  );
}
