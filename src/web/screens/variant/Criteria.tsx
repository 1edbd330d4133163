import { Box, Button, Chip, InputBase, MenuItem, Select, Typography } from '@mui/material';
import { useState, type ReactNode } from 'react';
import type { AcmgLine, CbpLine, classification, Worksheet } from '../../../core/contract/classification.js';
import type { InputOf } from '../../../core/contract/endpoint.js';
import { formatDateTime } from '../../../core/format/values.js';
import { STRENGTHS, type CriterionState, type Strength } from '../../../core/variants/criteria.js';
import { change } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { Note, Section, Warnings } from '../../components/Section.js';
import { suggestionOf } from '../variants/decisions.js';

type Request = InputOf<typeof classification.decide>;
type Verdicts = Request['criteria'];
type Line = AcmgLine | CbpLine;
type Verdict = Omit<Verdicts[number], 'code'>;

const isAcmg = (line: Line): line is AcmgLine => 'points' in line;

/** A verdict as one word of a menu: a strength where it is met, else the state; or a score. */
function wordOf(verdict: { state: CriterionState; strength: Strength } | { score: number | null }): string {
  if ('score' in verdict) return String(verdict.score ?? 'not_assessed');
  return verdict.state === 'met' ? verdict.strength : verdict.state;
}

function verdictOf(word: string): Verdict {
  const strength = STRENGTHS.find((each) => each === word);
  if (strength) return { state: 'met', strength };
  if (word.startsWith('not_')) return { state: word as CriterionState };
  return word === 'suggested' ? {} : { score: Number(word) };
}

const counts = (word: string) => !word.startsWith('not_') && word !== '0';

function CriterionRow({
  line,
  isOpen,
  onDecide,
}: {
  line: Line;
  isOpen: boolean;
  onDecide(verdict: Verdict): void;
}): ReactNode {
  const { t } = useLanguage();
  const { code, title, suggested, decided } = line;
  const word = wordOf(decided ?? suggested);
  const inWords = (each: string) =>
    /\d/.test(each) ? each : t(each.startsWith('not_') ? `acmg:state.${each}` : `acmg:strength.${each}`);
  const words = isAcmg(line)
    ? [...STRENGTHS.toReversed(), 'not_met', 'not_assessed']
    : Array.from({ length: line.max - line.min + 1 }, (_, at) => String(line.max - at));
  const isBenign = code.startsWith('B') || word === '-1';
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: '56px minmax(0, 1fr) 190px',
        gap: 1,
        py: 0.5,
        borderTop: 1,
        borderColor: 'divider',
      }}
    >
      <Chip
        label={code}
        color={counts(word) ? (isBenign ? 'success' : 'error') : 'default'}
        variant={decided && counts(word) ? 'filled' : 'outlined'}
        sx={{ mt: 0.5, '& span': { px: 0 } }}
      />
      <div>
        <Typography variant="body2">{title}</Typography>
        <Typography variant="caption" component="p" sx={{ color: 'text.secondary' }}>
          {suggested.evidence}
        </Typography>
        {decided && (
          <InputBase
            key={decided.comment}
            fullWidth
            readOnly={!isOpen}
            defaultValue={decided.comment}
            placeholder={t('variants:worksheet.comment')}
            title={`${decided.user}, ${formatDateTime(decided.updated)}`}
            inputProps={{ 'aria-label': `${code}: ${t('variants:worksheet.comment')}` }}
            onBlur={({ target }) =>
              target.value.trim() !== decided.comment &&
              onDecide({ ...verdictOf(word), comment: target.value })
            }
            sx={{ typography: 'caption' }}
          />
        )}
      </div>
      <Select
        size="small"
        disabled={!isOpen}
        value={decided ? word : 'suggested'}
        onChange={({ target }) => onDecide({ ...verdictOf(target.value), comment: decided?.comment })}
        inputProps={{ 'aria-label': code }}
        sx={{
          alignSelf: 'start',
          typography: 'body2',
          fontStyle: decided ? undefined : 'italic',
          '& .MuiSelect-select': { py: 0.5, pl: 1 },
        }}
      >
        <MenuItem value="suggested" sx={{ fontStyle: 'italic' }}>
          {wordOf(suggested) === 'not_assessed'
            ? inWords('not_assessed')
            : t('variants:worksheet.suggested', { verdict: inWords(wordOf(suggested)) })}
        </MenuItem>
        {words.map((each) => (
          <MenuItem key={each} value={each}>
            {inWords(each)}
          </MenuItem>
        ))}
      </Select>
    </Box>
  );
}

/** The ACMG or AMP worksheet. A suggestion is in italics and outline until a reviewer takes it. */
export function Criteria({
  variant,
  worksheet,
  isOpen,
}: {
  variant: Omit<Request, 'criteria'>;
  worksheet: Worksheet;
  isOpen: boolean;
}): ReactNode {
  const { t } = useLanguage();
  const { acmg, amp, cautions } = worksheet;
  const [showsAll, setShowsAll] = useState(amp !== null);
  const decideOn = (criteria: Verdicts) =>
    void change(() => api.classification.decide({ ...variant, criteria }));
  const lines: Line[] = acmg?.criteria ?? amp?.criteria ?? [];
  const waiting = lines.filter(({ decided, suggested }) => !decided && counts(wordOf(suggested)));
  const shown = lines.filter((line) => showsAll || line.decided || waiting.includes(line));
  const accept = () =>
    decideOn(waiting.map(({ code, suggested }) => ({ code, ...verdictOf(wordOf(suggested)) })));
  return (
    <Section
      title={t(acmg ? 'variants:worksheet.acmg' : 'variants:worksheet.amp')}
      action={
        <>
          {isOpen && waiting.length > 0 && (
            <Button size="small" onClick={accept}>
              {t('variants:worksheet.accept')}
            </Button>
          )}
          <Button size="small" onClick={() => setShowsAll(!showsAll)}>
            {t(showsAll ? 'variants:worksheet.showMet' : 'variants:worksheet.showAll', { all: lines.length })}
          </Button>
        </>
      }
    >
      <Typography role="status" sx={{ fontStyle: 'italic' }}>
        {suggestionOf(worksheet)}
      </Typography>
      <Warnings texts={cautions} />
      <div>
        {shown.map((line) => (
          <CriterionRow
            key={line.code}
            line={line}
            isOpen={isOpen}
            onDecide={(verdict) => decideOn([{ code: line.code, ...verdict }])}
          />
        ))}
      </div>
      {!showsAll && (
        <Note>
          {t('variants:worksheet.unassessed', {
            codes:
              lines
                .filter((line) => wordOf(line.decided ?? line.suggested) === 'not_assessed')
                .map(({ code }) => code)
                .join(', ') || '—',
          })}
        </Note>
      )}
    </Section>
  );
}
