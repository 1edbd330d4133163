import { Box, Button, FormHelperText, Typography } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { describeError } from '../../core/sdk/errors.js';
import { api } from '../app/client.js';
import { useLanguage } from '../app/language.js';
import { SHOWN_IN_PLACE } from '../app/queries.js';
import type { Field } from './fields.js';

export const TABLE_FILES = '.csv,.tsv,.txt,.xlsx,.gz';

interface Props extends Pick<Field, 'label' | 'kind' | 'accept' | 'help' | 'nullable'> {
  /** The name of the file that is there already. */
  current?: string;
  onChange(value: number | File | ''): void;
  error?: string;
}

export function FileField({
  label,
  kind,
  accept,
  help,
  nullable,
  current = '',
  onChange,
  error,
}: Props): ReactNode {
  const { t, language } = useLanguage();
  const [chosen, setName] = useState('');
  const name = current || chosen;
  const attaching = useMutation({
    mutationFn: async (file: File) =>
      kind ? (await api.files.attach({ name: file.name, kind }, { file })).id : file,
    onSuccess: (value, file) => (setName(file.name), onChange(value)),
    meta: SHOWN_IN_PLACE,
  });
  const problem = attaching.error ? describeError(attaching.error, language) : error;
  return (
    <div>
      <Box sx={{ display: 'flex', alignItems: 'center', gap: 1 }}>
        <Button
          component="label"
          variant="outlined"
          color={problem ? 'error' : 'primary'}
          loading={attaching.isPending}
          role={undefined}
          tabIndex={-1}
          sx={{ flexShrink: 0, '&:focus-within': { outline: '2px solid' } }}
        >
          {label}
          <input
            type="file"
            accept={accept}
            style={{ position: 'absolute', opacity: 0, width: 1 }}
            onChange={({ target }) => {
              const [file] = target.files ?? [];
              if (file) attaching.mutate(file);
              // So that the same file, once mended, can be chosen again.
              target.value = '';
            }}
          />
        </Button>
        <Typography variant="body2" noWrap title={name}>
          {name}
        </Typography>
        {name && nullable && (
          <Button size="small" onClick={() => (setName(''), onChange(''))}>
            {t('web:clear')}
          </Button>
        )}
      </Box>
      {(problem ?? help) && <FormHelperText error={Boolean(problem)}>{problem ?? help}</FormHelperText>}
    </div>
  );
}
