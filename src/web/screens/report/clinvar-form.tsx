import {
  exchange,
  SUBMISSION_KINDS,
  SUBMITTED_CLASSES,
  type Submission,
} from '../../../core/contract/exchange.js';
import { api } from '../../app/client.js';
import { showDialog } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import { saveBlob } from '../../components/download.js';
import { optionsOf } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { projectOptions } from '../../components/choices.js';
import { Note, SmallTable } from '../../components/Section.js';

function showOutcome({ submission, records, left_out }: Submission): Promise<unknown> {
  const headings = [t('signing:list.number'), t('exchange:clinvar.finding'), t('exchange:clinvar.why')];
  return showDialog(
    t('exchange:clinvar.title'),
    <>
      <Note>{submission ? t('exchange:clinvar.done', { records }) : t('exchange:clinvar.nothing')}</Note>
      {left_out.length > 0 && (
        <SmallTable
          headings={headings}
          rows={left_out.map(({ report, finding, reason }) => [report, finding, reason])}
        />
      )}
    </>,
    'md',
  );
}

export async function exportToClinvar(): Promise<void> {
  const outcome = await openForm({
    title: t('exchange:clinvar.title'),
    notice: t('exchange:clinvar.help'),
    action: t('web:download'),
    success: null,
    schema: exchange.clinvar.input,
    initial: exchange.clinvar.input.parse({}),
    fields: [
      {
        name: 'project_id',
        label: t('core:field.project'),
        type: 'one',
        options: projectOptions,
        help: t('exchange:clinvar.everyProject'),
      },
      {
        name: 'kind',
        label: t('core:field.type'),
        type: 'one',
        options: optionsOf(SUBMISSION_KINDS, 'exchange:kind'),
      },
      {
        name: 'classes',
        label: t('exchange:clinvar.classes'),
        type: 'some',
        options: optionsOf(SUBMITTED_CLASSES, 'mutations:class'),
        isShown: ({ kind }) => kind === 'germline',
      },
      {
        name: 'tiers',
        label: t('exchange:clinvar.tiers'),
        type: 'some',
        options: [1, 2, 3, 4].map((value) => ({ value, label: t(`mutations:relevance.${value}`) })),
        isShown: ({ kind }) => kind === 'somatic',
      },
    ],
    async submit(input) {
      const made = await api.exchange.clinvar(input);
      if (made.submission)
        saveBlob(
          new Blob([JSON.stringify(made.submission, null, 2)], { type: 'application/json' }),
          `clinvar.${input.kind}.json`,
        );
      return made;
    },
  });
  if (outcome) await showOutcome(outcome);
}
