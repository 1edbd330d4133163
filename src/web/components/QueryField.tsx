import { TextField, type TextFieldProps } from '@mui/material';
import type { ReactNode } from 'react';
import type { ListState } from './list-state.js';
import { useDraft } from './use-draft.js';

type Props = Omit<TextFieldProps, 'name'> & { list: ListState; name: string };

/** A field for one of the URL's parameters. Enter applies it, and so does emptying it. */
export function QueryField({ list, name, ...field }: Props): ReactNode {
  const [text, setText] = useDraft(list.text(name));
  return (
    <TextField
      {...field}
      type="search"
      value={text}
      onChange={({ target: { value } }) => {
        setText(value);
        if (value === '') list.set({ [name]: undefined });
      }}
      onKeyDown={({ key }) => key === 'Enter' && list.set({ [name]: text.trim() })}
    />
  );
}
