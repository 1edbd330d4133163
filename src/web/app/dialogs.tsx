import { Button, Dialog, DialogActions, DialogContent, DialogTitle, type DialogProps } from '@mui/material';
import type { SyntheticEvent, ReactNode } from 'react';
import { client } from './client.js';
import { t } from './language.js';
import { Store, useStore } from './store.js';
import { holdUnsavedTyping } from './unsaved.js';

interface Opened {
  id: number;
  title: string;
  width: DialogProps['maxWidth'];
  content: ReactNode;
  onInput(event: SyntheticEvent): void;
  escape(): Promise<void>;
  close(): void;
}

const opened = new Store<Opened[]>([]);
let count = 0;

/** Resolves with what `close` is given, or with undefined if the dialog is dismissed. */
export function openDialog<Answer = void>(
  title: string,
  render: (close: (answer?: Answer) => void) => ReactNode,
  width: DialogProps['maxWidth'] = 'sm',
): Promise<Answer | undefined> {
  const id = ++count;
  return new Promise((resolve) => {
    let releaseTyping: (() => void) | undefined;
    function close(answer?: Answer): void {
      releaseTyping?.();
      opened.set(opened.get().filter((each) => each.id !== id));
      resolve(answer);
    }
    function onInput({ target }: SyntheticEvent): void {
      const isSearch = target instanceof HTMLInputElement && target.type === 'search';
      if (!isSearch) releaseTyping ??= holdUnsavedTyping();
    }
    async function escape(): Promise<void> {
      if (!releaseTyping || (await confirmDiscarding())) close();
    }
    opened.set([...opened.get(), { id, title, width, onInput, escape, close, content: render(close) }]);
  });
}

export function closeDialogs(): void {
  for (const { close } of opened.get()) close();
}
client.session.onChange(closeDialogs);

/** A dialog's body, with a button that dismisses it and any others after that. */
export function DialogBody({
  children,
  buttons,
  onClose,
}: {
  children?: ReactNode;
  buttons?: ReactNode;
  onClose(): void;
}): ReactNode {
  return (
    <>
      {children && (
        <DialogContent
          sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: 'minmax(0, 1fr)', '&&': { pt: 1 } }}
        >
          {children}
        </DialogContent>
      )}
      <DialogActions>
        <Button onClick={() => onClose()}>{t(buttons ? 'web:cancel' : 'web:close')}</Button>
        {buttons}
      </DialogActions>
    </>
  );
}

export function showDialog(
  title: string,
  children: ReactNode,
  width?: DialogProps['maxWidth'],
): Promise<unknown> {
  return openDialog(title, (close) => <DialogBody onClose={close}>{children}</DialogBody>, width);
}

export async function confirm(
  question: string,
  action: string,
  details?: ReactNode,
  { isFinal = false } = {},
): Promise<boolean> {
  const render = (close: (isAgreed?: boolean) => void) => (
    <DialogBody
      onClose={close}
      buttons={
        // A stray Enter must not agree to what cannot be undone.
        <Button variant="contained" autoFocus={!isFinal} onClick={() => close(true)}>
          {action}
        </Button>
      }
    >
      {details}
    </DialogBody>
  );
  return (await openDialog<boolean>(question, render, details ? 'sm' : 'xs')) === true;
}

export const confirmDiscarding = (): Promise<boolean> =>
  confirm(t('web:discard.question'), t('web:discard.action'));

/** A slip of the mouse closes nothing, and Escape asks before it throws typing away. */
function OpenedDialog({ title, width, content, onInput, escape }: Opened): ReactNode {
  return (
    <Dialog
      open
      fullWidth
      maxWidth={width}
      onInput={onInput}
      onClose={(_, reason) => reason === 'escapeKeyDown' && void escape()}
    >
      <DialogTitle sx={{ overflowWrap: 'anywhere' }}>{title}</DialogTitle>
      {content}
    </Dialog>
  );
}

export function Dialogs(): ReactNode {
  return useStore(opened).map((dialog) => <OpenedDialog key={dialog.id} {...dialog} />);
}
