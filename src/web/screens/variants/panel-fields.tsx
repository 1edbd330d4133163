import { Checkbox, FormControlLabel, TextField } from '@mui/material';
import type { ReactNode } from 'react';
import { parseNumber } from '../../../core/format/values.js';
import { useLanguage } from '../../app/language.js';
import { useDraft } from '../../components/use-draft.js';

interface Field<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

/** Text that takes effect on Enter or on leaving the field. `problemOf` gives the reason to refuse it. */
export function DraftField({
  label,
  value,
  onChange,
  problemOf,
}: Field<string> & { problemOf(text: string): string | undefined }): ReactNode {
  const [text, setText] = useDraft(value);
  const problem = problemOf(text.trim());
  const commit = () => !problem && text.trim() !== value && onChange(text.trim());
  return (
    <TextField
      fullWidth
      label={label}
      value={text}
      error={Boolean(problem)}
      helperText={problem}
      onChange={({ target }) => setText(target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
    />
  );
}

/** A count, or else a share, which a percentage is easily mistaken for. */
export function NumberField({
  label,
  value,
  onChange,
  isWhole,
}: Field<number | undefined> & { isWhole?: boolean }): ReactNode {
  const { t, language } = useLanguage();
  function problemOf(text: string): string | undefined {
    if (text === '') return undefined;
    const number = parseNumber(text, language) ?? -1;
    if (isWhole)
      return Number.isSafeInteger(number) && number >= 0 ? undefined : t('variants:panel.notWhole');
    return number >= 0 && number <= 1 ? undefined : t('variants:panel.notShare');
  }
  return (
    <DraftField
      label={label}
      value={String(value ?? '').replace('.', language === 'ru' ? ',' : '.')}
      problemOf={problemOf}
      onChange={(text) => onChange(parseNumber(text, language))}
    />
  );
}

export function Tick({ label, value, onChange }: Field<boolean>): ReactNode {
  return (
    <FormControlLabel
      label={label}
      sx={{ my: -0.75, '& .MuiFormControlLabel-label': { lineHeight: 1 } }}
      control={<Checkbox size="small" checked={value} onChange={(_, isTicked) => onChange(isTicked)} />}
    />
  );
}
