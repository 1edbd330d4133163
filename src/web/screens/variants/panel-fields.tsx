import { Checkbox, FormControlLabel, TextField } from '@mui/material';
import { useState, type ReactNode } from 'react';
import { useLanguage } from '../../app/language.js';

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
  const [draft, setDraft] = useState({ of: value, text: value });
  const text = draft.of === value ? draft.text : value;
  const problem = problemOf(text.trim());
  const commit = () => !problem && text.trim() !== value && onChange(text.trim());
  return (
    <TextField
      fullWidth
      {...{ label, value: text, error: Boolean(problem), helperText: problem }}
      onChange={({ target }) => setDraft({ of: value, text: target.value })}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
    />
  );
}

export function NumberField({
  label,
  value,
  onChange,
  isWhole,
}: Field<number | undefined> & { isWhole?: boolean }): ReactNode {
  const { t, language } = useLanguage();
  const pattern = isWhole ? /^\d{0,9}$/ : /^(\d{1,9}([.,]\d+)?(e-\d{1,2})?)?$/i;
  return (
    <DraftField
      label={label}
      value={String(value ?? '').replace('.', language === 'ru' ? ',' : '.')}
      problemOf={(text) =>
        pattern.test(text) ? undefined : t(isWhole ? 'variants:panel.notWhole' : 'variants:panel.notNumber')
      }
      onChange={(text) => onChange(text ? Number(text.replace(',', '.')) : undefined)}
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
