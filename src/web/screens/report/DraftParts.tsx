// The parts of the check before signing, which the report's page and the signing dialog both show.
import { Alert, AlertTitle, Box, Link, Typography } from '@mui/material';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { Sample } from '../../../core/contract/samples.js';
import type { DraftChange, DraftCheck, DraftPoint } from '../../../core/contract/signing.js';
import { changesHeading, describeAnswer, stateOf } from '../../../core/format/signing.js';
import { t } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { variantPath } from '../../components/route-objects.js';
import { Note, SmallTable } from '../../components/Section.js';

const SEVERITIES = {
  contradiction: 'error',
  limitation: 'warning',
  settled: 'success',
  note: 'info',
} as const;
const AS_TYPED = { whiteSpace: 'pre-line', overflowWrap: 'anywhere' } as const;

/** All that is included, also what the latest analysis no longer calls. With `takeOut`, each leads to its page too. */
export function Findings({
  sample,
  check,
  takeOut,
}: {
  sample: Sample;
  check: DraftCheck;
  takeOut?(variantId: string): Promise<void>;
}): ReactNode {
  const lost = check.points.flatMap(
    ({ kind, variant_id }) => (kind === 'no_longer_called' && variant_id) || [],
  );
  if (check.findings.length + lost.length === 0) return <Note>{t('signing:noFindings')}</Note>;
  const item = (key: string | number | null, name: string, variantId: string | null, text: ReactNode) => (
    <Box role="listitem" aria-label={name} key={key} sx={{ display: 'flex', alignItems: 'start', gap: 1 }}>
      <Box sx={{ flex: 1, typography: 'body2', ...AS_TYPED }}>{text}</Box>
      {takeOut && variantId && (
        <ActionButton size="small" run={() => takeOut(variantId)}>
          {t('signing:way.exclude')}
        </ActionButton>
      )}
    </Box>
  );
  return (
    <Box role="list" aria-label={t('signing:heading.findings')} sx={{ display: 'grid', gap: 1 }}>
      {check.findings.map(({ variant_id, finding_id, name, genotype, classification, remarks, texts }) =>
        item(
          variant_id ?? finding_id,
          name,
          variant_id,
          <>
            {takeOut && variant_id ? (
              <Link component={RouterLink} to={variantPath(sample, variant_id)} sx={{ fontWeight: 600 }}>
                {name}
              </Link>
            ) : (
              <b>{name}</b>
            )}
            {` · ${[genotype, classification].filter(Boolean).join(' · ')}`}
            {remarks && <div>{remarks}</div>}
            {texts.map((text, at) => (
              <Note key={at}>{text}</Note>
            ))}
          </>,
        ),
      )}
      {lost.map((key) =>
        item(
          key,
          key,
          key,
          <>
            <b>{key}</b> · {t('signing:noLongerCalled')}
          </>,
        ),
      )}
    </Box>
  );
}

/** `children` are the means to settle it. */
export function PointBox({ point, children }: { point: DraftPoint; children?: ReactNode }): ReactNode {
  const state = stateOf(point);
  return (
    <Alert
      severity={SEVERITIES[state]}
      role="group"
      aria-label={point.id}
      sx={{ py: 0, '& .MuiAlert-message': { flex: 1, display: 'grid', gap: 0.75, ...AS_TYPED } }}
    >
      <span>
        <b>{t(`signing:state.${state}`)}.</b> {point.text}
      </span>
      {point.is_open && <span>{point.remedy}</span>}
      {point.answer && <span>{describeAnswer(point, t)}</span>}
      {children}
    </Alert>
  );
}

interface ChangesProps {
  changes: DraftChange[];
  title: string;
  /** False for someone who saw nothing earlier. */
  isCompared?: boolean;
}

export function Changes({ changes, title, isCompared = true }: ChangesProps): ReactNode {
  const sides = isCompared ? (['earlier', 'later'] as const) : (['later'] as const);
  const cell = (text: string | null) => (
    <Typography sx={{ font: 'inherit', ...AS_TYPED }}>{text ?? '—'}</Typography>
  );
  return (
    <Alert severity="warning" sx={{ '& .MuiAlert-message': { flex: 1 } }}>
      <AlertTitle>{title}</AlertTitle>
      {changes.length > 0 && (
        <SmallTable
          headings={['what', ...sides].map((name) => t(`signing:change.${name}`))}
          rows={changes.map((change) => [change.what, ...sides.map((side) => cell(change[side]))])}
        />
      )}
    </Alert>
  );
}

export function UnseenChanges({ check }: { check: DraftCheck }): ReactNode {
  const { changes, is_unread } = check;
  if (changes.length === 0) return null;
  const isCompared = !is_unread || changes.some(({ earlier }) => earlier !== null);
  return (
    <Changes
      changes={changes}
      title={t(`signing:heading.${changesHeading(check)}`)}
      isCompared={isCompared}
    />
  );
}
