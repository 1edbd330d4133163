import { Box, Button, FormHelperText, Typography } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { describeError } from '../../core/sdk/errors.js';
import { api } from '../app/client.js';
import { useLanguage } from '../app/language.js';
import { SHOWN_IN_PLACE } from '../app/queries.js';
import { useReportedStatus, type StatusProps } from './field-status.js';
import type { Field } from './fields.js';

export const TABLE_FILES = '.csv,.tsv,.txt,.xlsx,.gz';

interface Props extends StatusProps, Pick<Field, 'label' | 'kind' | 'accept' | 'help' | 'nullable'> {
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
  onStatus,
  error,
}: Props): ReactNode {
  const { t, language } = useLanguage();
  const [chosen, setName] = useState('');
  const leaving = useRef<AbortController>(undefined);
  useEffect(() => () => leaving.current?.abort(), []);
  const attaching = useMutation({
    async mutationFn(file: File) {
      if (!kind) return file;
      leaving.current = new AbortController();
      const { signal } = leaving.current;
      return (await api.files.attach({ name: file.name, kind }, { file, signal })).id;
    },
    onSuccess(value, file) {
      setName(file.name);
      onChange(value);
    },
    meta: SHOWN_IN_PLACE,
  });
  const { isPending, isError } = attaching;
  useReportedStatus(isPending ? 'busy' : isError ? 'refused' : 'ready', onStatus);
  const name = current || chosen;
  function clear(): void {
    // A refused file is given up, and the one before it stays.
    if (isError) return attaching.reset();
    setName('');
    onChange('');
  }
  const problem = attaching.error ? describeError(attaching.error, language) : error;
  return (
    <div>
      <Box sx={{ display: 'flex', alignItems: 'center', gap: 1 }}>
        <Button
          component="label"
          variant="outlined"
          color={problem ? 'error' : 'primary'}
          loading={isPending}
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
        <Typography variant="body2" noWrap title={isPending || isError ? undefined : name}>
          {isPending || isError ? attaching.variables.name : name}
        </Typography>
        {!isPending && (isError || (name && (nullable || !current))) && (
          <Button size="small" onClick={clear}>
            {t('web:clear')}
          </Button>
        )}
      </Box>
      {(problem ?? help) && <FormHelperText error={Boolean(problem)}>{problem ?? help}</FormHelperText>}
    </div>
  );
}
