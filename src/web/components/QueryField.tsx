import { TextField, type TextFieldProps } from '@mui/material';
import { useState, type ReactNode } from 'react';
import type { ListState } from './list-state.js';

type Props = Omit<TextFieldProps, 'name'> & { list: ListState; name: string };

/** A field for one of the URL's parameters. Enter applies it, and so does emptying it. */
export function QueryField({ list, name, ...field }: Props): ReactNode {
  const applied = list.text(name);
  const [draft, setDraft] = useState({ over: applied, text: applied });
  // Back and Forward change the URL under the field.
  if (draft.over !== applied) setDraft({ over: applied, text: applied });
  return (
    <TextField
      {...field}
      type="search"
      value={draft.text}
      onChange={({ target: { value } }) => {
        setDraft({ over: applied, text: value });
        if (value === '') list.set({ [name]: undefined });
      }}
      onKeyDown={({ key }) => key === 'Enter' && list.set({ [name]: draft.text.trim() })}
    />
  );
}
