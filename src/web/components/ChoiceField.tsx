import { Autocomplete, TextField, type SxProps } from '@mui/material';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useId, useState, type ReactNode } from 'react';
import { useLanguage } from '../app/language.js';
import type { Field, Option } from './fields.js';

type Value = Option['value'];

interface Props extends Pick<Field, 'label' | 'type' | 'options' | 'isSearched' | 'help'> {
  value: unknown;
  onChange(value: Value | Value[]): void;
  error?: string;
  autoFocus?: boolean;
  sx?: SxProps;
}

/** One or several of some options. Nothing chosen is an empty text, or an empty list. */
export default function ChoiceField({
  label,
  type = 'one',
  options = [],
  isSearched,
  help,
  value,
  onChange,
  error,
  autoFocus,
  sx,
}: Props): ReactNode {
  const { t } = useLanguage();
  const [typed, setTyped] = useState('');
  const [seen] = useState(() => new Map<Value, string>());
  const { data = [], isFetching } = useQuery({
    queryKey: ['options', useId(), isSearched ? typed : ''],
    queryFn: () => (Array.isArray(options) ? options : options(isSearched ? typed : '')),
    enabled: !Array.isArray(options),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const offered = Array.isArray(options) ? options : data;
  for (const option of offered) seen.set(option.value, option.label);
  const chosen = [value].flat().filter((each): each is Value => each !== '' && each != null);
  return (
    <Autocomplete<Value, boolean, false, boolean>
      size="small"
      multiple={type !== 'one'}
      freeSolo={type === 'tags'}
      autoSelect={type === 'tags' && typed !== ''}
      autoHighlight={type !== 'tags'}
      value={type === 'one' ? (chosen[0] ?? null) : chosen}
      options={[...new Set([...offered.map((option) => option.value), ...chosen])]}
      getOptionLabel={(each) => seen.get(each) ?? String(each)}
      getOptionKey={(each) => each}
      filterOptions={isSearched ? (all) => all : undefined}
      onChange={(_, next) => onChange(next ?? '')}
      onInputChange={(_, text, reason) => setTyped(reason === 'input' ? text : '')}
      loading={isFetching}
      {...{ loadingText: t('web:loading'), noOptionsText: t('web:noOptions'), clearText: t('web:clear') }}
      {...{ openText: t('web:choose'), closeText: t('web:close'), sx }}
      renderInput={(field) => (
        <TextField
          {...field}
          label={label}
          autoFocus={autoFocus}
          error={Boolean(error)}
          helperText={error ?? help}
        />
      )}
    />
  );
}
