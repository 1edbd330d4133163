import { TextField } from '@mui/material';
import { showDialog } from '../app/dialogs.js';

/** For a token or a secret that the server will not give again. It is selected, ready to be copied. */
export function showOnce(
  title: string,
  field: { label: string; value: string; helperText: string },
): Promise<unknown> {
  return showDialog(
    title,
    <TextField
      {...field}
      autoFocus
      onFocus={({ target }) => target.select()}
      slotProps={{ htmlInput: { readOnly: true } }}
    />,
  );
}
