// What this dialog shows is signed, or nothing is: the draft is fetched once, and again only to show a change.
import {
  Alert,
  Box,
  Button,
  FormControl,
  FormControlLabel,
  FormLabel,
  Radio,
  RadioGroup,
  TextField,
  Typography,
} from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { CLOSING_QUESTIONS, type SignedReport } from '../../../core/contract/reports.js';
import type { Sample } from '../../../core/contract/samples.js';
import {
  outcomeSchema,
  type Answer,
  type DraftChange,
  type DraftCheck,
  type DraftPoint,
  type Outcome,
} from '../../../core/contract/signing.js';
import { describeFitting, describeSigning } from '../../../core/format/signing.js';
import type { Language } from '../../../core/i18n/translate.js';
import { ApiError, describeError } from '../../../core/sdk/errors.js';
import { refresh, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm, DialogBody } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { SHOWN_IN_PLACE } from '../../app/queries.js';
import { Conflicts, type Dispute } from '../../components/Conflicts.js';
import { Note, Warnings } from '../../components/Section.js';
import { Changes, Findings, PointBox, UnseenChanges } from './DraftParts.js';
import { editFinding } from './review-forms.js';

interface Props {
  sample: Sample;
  first: DraftCheck;
  onClose(signed?: { report: SignedReport | null }): void;
}

const NO_ANSWER: Answer = { reason: '', filled_by: '' };

const showAlert = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });

/** The open points stand in the dialog already. */
function refusalText(error: unknown, language: Language): string | null {
  const open = error instanceof ApiError && (error.details.points as DraftPoint[] | undefined);
  return open
    ? t('signing:refused', { open: open.length, points: ` ${open[0]?.text}` })
    : describeError(error, language);
}

const Heading = ({ name }: { name: string }) => (
  <Typography component="h3" sx={{ fontWeight: 600 }}>
    {t(`signing:heading.${name}`)}
  </Typography>
);

function AnswerFields({
  point,
  answer,
  onChange,
}: {
  point: DraftPoint;
  answer: Answer;
  onChange(answer: Answer): void;
}): ReactNode {
  const field = (name: keyof Answer, label: string) => (
    <TextField
      fullWidth
      multiline={name === 'reason'}
      label={label}
      value={answer[name]}
      onChange={({ target }) => onChange({ ...answer, [name]: target.value })}
      sx={{ '& .MuiInputBase-root': { bgcolor: 'background.paper' } }}
    />
  );
  return (
    <Box sx={{ display: 'flex', gap: 1, pt: 0.5 }}>
      {field('reason', t('signing:askReason'))}
      {point.can_be_filled && field('filled_by', t('signing:askFilled'))}
    </Box>
  );
}

export function SignDialog({ sample, first, onClose }: Props): ReactNode {
  const { id } = sample;
  const { language } = useLanguage();
  const [check, setCheck] = useState(first);
  const [status, setStatus] = useState<Outcome | undefined>(first.first_signature?.status);
  /** Undefined until the signer types, so that a colleague's newer text replaces only what was not theirs. */
  const [typed, setTyped] = useState<string>();
  const [answers, setAnswers] = useState<Record<string, Answer | undefined>>({});
  const [missed, setMissed] = useState<DraftChange[]>();
  /** A colleague has saved another conclusion while the signer typed theirs. */
  const [isDisputed, setDisputed] = useState(false);
  const conclusion = typed ?? check.conclusion;

  const ofStatus = useCall(
    api.reports.check,
    { id, status, is_reading: false },
    { enabled: status !== undefined },
  ).data?.points;
  const bearing = ofStatus && new Set(ofStatus.map((point) => point.id));
  // A conclusion that is rewritten, or must be, needs no reason for being kept.
  const isKept = conclusion === check.conclusion && !bearing?.has('old_conclusion');
  const points = [
    ...(ofStatus?.filter(
      ({ kind }) => kind === 'status' || (kind === 'old_conclusion' && conclusion === check.conclusion),
    ) ?? []),
    ...check.points
      .filter((point) => status !== 'error' || bearing?.has(point.id))
      .filter(({ kind }) => kind !== 'lone_allele' || !status || status === 'positive')
      .filter(({ kind }) => kind !== 'kept_conclusion' || isKept),
  ];
  const needsReason = (point: DraftPoint) => point.is_open && point.level === 'limitation';

  const signing = useMutation({
    meta: SHOWN_IN_PLACE,
    async mutationFn(chosen: Outcome) {
      const given = points.filter(needsReason).map((point) => ({ point: point.id, ...answers[point.id] }));
      setMissed(undefined);
      try {
        onClose(
          await api.reports.close({ id, status: chosen, seen: check.digest, conclusion, answers: given }),
        );
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (error.code === CLOSING_QUESTIONS.changed) {
          const newer = await api.reports.check({ id });
          setMissed(error.details.changes as DraftChange[]);
          setDisputed(typed !== undefined && ![check.conclusion, typed].includes(newer.conclusion));
          return setCheck(newer);
        }
        if (error.code !== CLOSING_QUESTIONS.nothingIncluded) throw error;
        if (!(await confirm(t('signing:anyway'), t('signing:addFinding'))) || !(await editFinding(id)))
          return undefined;
        setCheck(await api.reports.check({ id }));
        await refresh();
      }
      return undefined;
    },
  });
  const dispute: Dispute = {
    label: t('signing:heading.conclusion'),
    theirs: check.conclusion,
    yours: typed,
    settle(side) {
      if (side === 'theirs') setTyped(undefined);
      setDisputed(false);
    },
  };
  const button = (
    <Button
      variant="contained"
      disabled={!status || isDisputed || check.is_logged_in_as}
      loading={signing.isPending}
      onClick={() => status && signing.mutate(status)}
    >
      {t('web:closing.sign')}
    </Button>
  );
  return (
    <DialogBody buttons={button} onClose={onClose}>
      {signing.error && (
        <Alert key={signing.submittedAt} ref={showAlert} severity="error" sx={{ whiteSpace: 'pre-line' }}>
          {refusalText(signing.error, language)}
        </Alert>
      )}
      {missed && (
        <div key={check.digest} ref={showAlert}>
          <Changes changes={missed} title={t('signing:notSignedChanged')} />
        </div>
      )}
      {check.is_logged_in_as && <Warnings texts={describeSigning(check, t)} />}
      {!missed && <UnseenChanges check={check} />}
      <Typography sx={{ fontWeight: 600, overflowWrap: 'anywhere' }}>{check.patient}</Typography>
      {!check.is_logged_in_as && (
        <Note>{[...describeSigning(check, t), t('web:closing.notice')].join(' ')}</Note>
      )}
      <Note>{check.referral.join(' · ')}</Note>
      <Warnings texts={check.notices} />
      <Heading name="findings" />
      <Findings sample={sample} check={check} />
      {isDisputed && <Conflicts disputes={[dispute]} />}
      <TextField
        multiline
        minRows={2}
        label={t('signing:heading.conclusion')}
        value={conclusion}
        onChange={({ target }) => setTyped(target.value)}
        sx={{ mt: 1 }}
      />
      <FormControl>
        <FormLabel id="signing-status">{t('web:closing.result')}</FormLabel>
        <RadioGroup
          row
          aria-labelledby="signing-status"
          value={status ?? ''}
          onChange={(_, value) => setStatus(value as Outcome)}
        >
          {outcomeSchema.options.map((value) => (
            <FormControlLabel
              key={value}
              value={value}
              control={<Radio size="small" />}
              label={t(`web:closing.as.${value}`)}
            />
          ))}
        </RadioGroup>
        <Note>{describeFitting(check, t)}</Note>
      </FormControl>
      {points.length > 0 && <Heading name="points" />}
      {points.map((point) => (
        <PointBox key={point.id} point={point}>
          {needsReason(point) && (
            <AnswerFields
              point={point}
              answer={answers[point.id] ?? NO_ANSWER}
              onChange={(answer) => setAnswers({ ...answers, [point.id]: answer })}
            />
          )}
        </PointBox>
      ))}
    </DialogBody>
  );
}
