import { Box, Button } from '@mui/material';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { reports } from '../../../core/contract/reports.js';
import type { Sample } from '../../../core/contract/samples.js';
import type { DraftPoint } from '../../../core/contract/signing.js';
import { describeFitting } from '../../../core/format/signing.js';
import { change, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import type { Field } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { variantPath } from '../../components/route-objects.js';
import { Loaded, Note, Section, Warnings } from '../../components/Section.js';
import { Findings, PointBox, UnseenChanges } from './DraftParts.js';

function answer(id: number, point: DraftPoint): Promise<unknown> {
  const was = { reason: point.answer?.reason ?? '', filled_by: point.answer?.filled_by ?? '' };
  const filled: Field[] = point.can_be_filled ? [{ name: 'filled_by', label: t('signing:askFilled') }] : [];
  return openForm({
    title: t('signing:way.reason'),
    notice: point.text,
    schema: reports.settle.input,
    given: { id, points: [point.id] },
    initial: was,
    fields: [{ name: 'reason', label: t('signing:askReason'), type: 'multiline' }, ...filled],
    submit: (input) => api.reports.settle(input),
  });
}

function Remedies({ sample, point }: { sample: Sample; point: DraftPoint }): ReactNode {
  const { id } = sample;
  const { variant_id, kind, level } = point;
  if (level !== 'limitation' && !variant_id) return null;
  const in_report = kind === 'variant';
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5, '& .MuiButton-root': { color: 'inherit' } }}>
      {level === 'limitation' && (
        <ActionButton size="small" variant="outlined" run={() => answer(id, point)}>
          {t('signing:way.reason')}
        </ActionButton>
      )}
      {variant_id && kind !== 'no_longer_called' && (
        <Button size="small" variant="outlined" component={RouterLink} to={variantPath(sample, variant_id)}>
          {t('signing:way.show')}
        </Button>
      )}
      {variant_id && level !== 'note' && (
        <ActionButton
          size="small"
          variant="outlined"
          run={() => change(() => api.variants.decide({ id, variant_id, in_report }))}
        >
          {t(in_report ? 'signing:way.include' : 'signing:way.exclude')}
        </ActionButton>
      )}
    </Box>
  );
}

export function CheckSection({ sample }: { sample: Sample }): ReactNode {
  const query = useCall(api.reports.check, { id: sample.id }, { isShownInPlace: true });
  const takeOut = (variant_id: string) =>
    change(() => api.variants.decide({ id: sample.id, variant_id, in_report: false }));
  return (
    <Section title={t('signing:heading.title')}>
      <Loaded query={query}>
        {(check) => (
          <>
            <UnseenChanges check={check} />
            <Warnings texts={check.notices} />
            <Findings sample={sample} check={check} takeOut={takeOut} />
            <Note>{describeFitting(check, t)}</Note>
            {check.points.every(({ is_open }) => !is_open) && <Note>{t('signing:noPoints')}</Note>}
            {check.points.map((point) => (
              <PointBox key={point.id} point={point}>
                <Remedies sample={sample} point={point} />
              </PointBox>
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}
