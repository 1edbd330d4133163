import { TextField, Typography } from '@mui/material';
import { lazy, type ReactNode } from 'react';
import { t } from '../app/language.js';
import type { StatusProps } from './field-status.js';
import type { Field } from './fields.js';

// The login page has only text fields, and must stay small.
const ChoiceField = lazy(() => import('./ChoiceField.js'));
const FileField = lazy(async () => ({ default: (await import('./FileField.js')).FileField }));
const SwitchField = lazy(() => import('./SwitchField.js'));

interface Props extends StatusProps {
  field: Field;
  value: unknown;
  error: string | undefined;
  isFirst: boolean;
  onChange(value: unknown): void;
}

/** One field of a form, drawn as its type says. */
export function Control({ field, value, error, isFirst, onChange, onStatus }: Props): ReactNode {
  const { name, label, type, help, autoComplete } = field;
  if (type === 'heading') return <Typography sx={{ fontWeight: 600 }}>{label}</Typography>;
  if (type === 'file')
    return (
      <FileField
        {...field}
        current={(value as { name?: string }).name}
        error={error}
        onChange={onChange}
        onStatus={onStatus}
      />
    );
  if (type === 'one' || type === 'some' || type === 'tags')
    return (
      <ChoiceField
        {...field}
        value={value}
        error={error}
        autoFocus={isFirst}
        onChange={onChange}
        onStatus={onStatus}
      />
    );
  if (type === 'switch') return <SwitchField {...field} value={value} error={error} onChange={onChange} />;
  return (
    <TextField
      fullWidth
      name={name}
      label={label}
      value={value}
      placeholder={type === 'date' ? t('web:dateFormat') : undefined}
      autoComplete={autoComplete}
      autoFocus={isFirst}
      error={Boolean(error)}
      helperText={error ?? help}
      {...(type === 'multiline' || type === 'words'
        ? { multiline: true, minRows: type === 'words' ? 1 : 2, maxRows: 10 }
        : { type: type === 'number' || type === 'date' ? 'text' : type })}
      slotProps={{
        htmlInput: type === 'number' ? { inputMode: 'decimal' } : {},
      }}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
