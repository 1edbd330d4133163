import { Checkbox, FormControlLabel, FormHelperText } from '@mui/material';
import type { ReactNode } from 'react';
import type { Field } from './fields.js';

interface Props extends Pick<Field, 'label' | 'help'> {
  value: unknown;
  error: string | undefined;
  onChange(isOn: boolean): void;
}

export default function SwitchField({ label, help, value, error, onChange }: Props): ReactNode {
  return (
    <>
      <FormControlLabel
        label={label}
        control={<Checkbox size="small" checked={value === true} onChange={(_, isOn) => onChange(isOn)} />}
      />
      {(error ?? help) && (
        <FormHelperText error={Boolean(error)} sx={{ mt: -0.5 }}>
          {error ?? help}
        </FormHelperText>
      )}
    </>
  );
}
