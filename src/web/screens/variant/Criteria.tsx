import { Box, Button, Chip, InputBase, MenuItem, Select, Typography } from '@mui/material';
import { useRef, useState, type ReactNode } from 'react';
import {
  type AcmgLine,
  type Worksheet,
  type OncogenicityLine,
} from '../../../core/contract/classification.js';
import { wordRuleSet } from '../../../core/format/knowledge.js';
import { formatDateTime } from '../../../core/format/values.js';
import { suggestedOncogenicity } from '../../../core/format/worksheet.js';
import { isCnvCode, pointSteps } from '../../../core/variants/cnv-criteria.js';
import { STRENGTHS } from '../../../core/variants/criteria.js';
import { change } from '../../app/calls.js';
import { confirm } from '../../app/dialogs.js';
import { useLanguage } from '../../app/language.js';
import { useUnsavedTyping } from '../../app/unsaved.js';
import { Note, Section, Warnings } from '../../components/Section.js';
import { suggestionOf } from '../variants/decisions.js';
import { Therapies } from './Therapies.js';
import {
  inWords,
  linesOf,
  saveVerdicts,
  verdictOf,
  wordOf,
  type Line,
  type Request,
  type Verdict,
} from './verdicts.js';

const isAcmg = (line: Line): line is AcmgLine | OncogenicityLine => 'points' in line;

const counts = (word: string) => !word.startsWith('not_') && word !== '0';

/** A reviewer's points may lie between the steps, if they came through the API. */
function wordsOf(line: Line): string[] {
  if (isAcmg(line)) return [...STRENGTHS.toReversed(), 'not_met', 'not_assessed'];
  if (!isCnvCode(line.code))
    return Array.from({ length: line.max - line.min + 1 }, (_, at) => String(line.max - at));
  return [...new Set([...pointSteps(line), line.decided?.score ?? 0])].sort((a, b) => b - a).map(String);
}

/** A line of a loss or a gain may be met and give no points. */
const isTelling = ({ code, suggested }: Line) =>
  isCnvCode(code) && 'state' in suggested && suggested.state === 'met';

function CriterionRow({
  line,
  isOpen,
  onDecide,
}: {
  line: Line;
  isOpen: boolean;
  /** `seen` is the line as it was when the person began. False if the verdict is still to be saved. */
  onDecide(verdict: Verdict, seen: Line): Promise<boolean>;
}): ReactNode {
  const { t } = useLanguage();
  const { code, title, suggested, decided } = line;
  const word = wordOf(decided ?? suggested);
  // What is being typed outlasts a reload of the worksheet, and a failure to save it.
  const [draft, setDraft] = useState<{ text: string; seen: Line }>();
  const comment = draft?.text ?? decided?.comment;
  const [sent, setSent] = useState<typeof draft>();
  useUnsavedTyping(draft !== undefined && draft !== sent);
  const decide = async (verdict: Verdict) => {
    setSent(draft);
    if (await onDecide({ ...verdict, comment }, draft?.seen ?? line))
      setDraft((latest) => (latest === draft ? undefined : latest));
    setSent(undefined);
  };
  const saveComment = () => {
    const seen = draft?.seen.decided;
    if (!seen || draft.text.trim() === seen.comment) return setDraft(undefined);
    void decide(verdictOf(wordOf(seen)));
  };
  // A suggestion has no comment, so going back to it would drop this one.
  const choose = async (chosen: string) => {
    const dropsComment = chosen === 'suggested' && Boolean(comment);
    if (
      dropsComment &&
      !(await confirm(t('variants:worksheet.dropComment', { code }), t('web:delete'), comment))
    )
      return;
    await decide(verdictOf(chosen));
  };
  const words = wordsOf(line);
  const isBenign = /^S?B/.test(code) || word.startsWith('-');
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
        {(decided ?? draft) && (
          <InputBase
            fullWidth
            readOnly={!isOpen}
            value={comment}
            placeholder={t('variants:worksheet.commentHint')}
            title={decided ? `${decided.user}, ${formatDateTime(decided.updated)}` : undefined}
            inputProps={{ 'aria-label': `${code}: ${t('variants:worksheet.comment')}` }}
            onChange={({ target }) => setDraft({ text: target.value, seen: draft?.seen ?? line })}
            // The question whether to discard it takes the focus too, and must not save it.
            onBlur={({ relatedTarget }) => !relatedTarget?.closest('.MuiDialog-root') && saveComment()}
            onKeyDown={({ key }) => key === 'Enter' && saveComment()}
            sx={{ typography: 'caption' }}
          />
        )}
      </div>
      <Select
        size="small"
        disabled={!isOpen}
        value={decided ? word : 'suggested'}
        onChange={({ target }) => void choose(target.value)}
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
            ? t('variants:worksheet.noVerdict')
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

interface Props {
  variant: Omit<Request, 'criteria'>;
  isOpen: boolean;
}

interface Scheme {
  title: string;
  suggestion: string;
  rules?: string;
  lines: Line[];
  cautions?: string[];
  isUnfolded?: boolean;
}

/** One scheme's criteria. A suggestion is in italics and outline until a reviewer takes it. */
function SchemeSection({
  variant,
  isOpen,
  title,
  suggestion,
  rules,
  lines,
  cautions = [],
  isUnfolded = false,
}: Props & Scheme): ReactNode {
  const { t } = useLanguage();
  const [showsAll, setShowsAll] = useState(isUnfolded);
  // A second edit may begin before the first is back. It waits, and must not take the first for a colleague's.
  const saving = useRef(Promise.resolve(false));
  const [saved] = useState(() => new WeakMap<Line, Line | undefined>());
  const save = async (edits: { seen: Line; verdict: Verdict }[]) => {
    let result: Worksheet | undefined;
    const criteria = edits.map(({ seen, verdict }) => ({ code: seen.code, ...verdict }));
    const was = Object.fromEntries(edits.map(({ seen }) => [seen.code, (saved.get(seen) ?? seen).decided]));
    await change(async () => (result = await saveVerdicts({ ...variant, criteria, was })));
    if (!result) return false;
    for (const { seen } of edits)
      saved.set(
        seen,
        linesOf(result).find(({ code }) => code === seen.code),
      );
    return true;
  };
  const decideOn = (edits: Parameters<typeof save>[0]) =>
    (saving.current = saving.current.then(() => save(edits)));
  const waiting = lines.filter(({ decided, suggested }) => !decided && counts(wordOf(suggested)));
  const shown = lines.filter((line) => showsAll || line.decided || waiting.includes(line) || isTelling(line));
  const accept = () =>
    void decideOn(waiting.map((seen) => ({ seen, verdict: verdictOf(wordOf(seen.suggested)) })));
  return (
    <Section
      title={title}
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
        {suggestion}
      </Typography>
      {rules && <Note>{rules}</Note>}
      <Warnings texts={cautions} />
      <div>
        {shown.map((line) => (
          <CriterionRow
            key={line.code}
            line={line}
            isOpen={isOpen}
            onDecide={(verdict, seen) => decideOn([{ seen, verdict }])}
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

/** The ACMG, ACMG/ClinGen or AMP worksheet; and for a tumour, the oncogenicity and the therapies. */
export function Criteria({ worksheet, ...props }: Props & { worksheet: Worksheet }): ReactNode {
  const { t, language } = useLanguage();
  const { acmg, amp, cnv, oncogenicity, therapies, cautions } = worksheet;
  return (
    <>
      <SchemeSection
        {...props}
        title={t(cnv ? `acmg:cnv.heading.${cnv.direction}` : `variants:worksheet.${acmg ? 'acmg' : 'amp'}`)}
        suggestion={suggestionOf(worksheet)}
        lines={linesOf({ ...worksheet, oncogenicity: null })}
        rules={acmg && !cnv ? wordRuleSet(acmg, language) : undefined}
        cautions={cautions}
        isUnfolded={amp !== null}
      />
      {oncogenicity && (
        <SchemeSection
          {...props}
          title={t('acmg:oncogenicity.heading')}
          suggestion={suggestedOncogenicity(oncogenicity, language)}
          lines={oncogenicity.criteria}
        />
      )}
      <Therapies therapies={therapies} />
    </>
  );
}
