import type { z } from 'zod';
import { change, refresh } from '../app/calls.js';
import { confirm, DialogBody, openDialog } from '../app/dialogs.js';
import { t } from '../app/language.js';
import { toast } from '../app/toast.js';
import { Conflicts, type Dispute, type Side } from './Conflicts.js';
import type { Values } from './fields.js';
import { Form, type FormProps } from './Form.js';

interface DialogForm<Schema extends z.ZodType, Result> extends Omit<
  FormProps<Schema>,
  'action' | 'submit' | 'frame' | 'onUnchanged'
> {
  title: string;
  action?: string;
  submit(input: z.output<Schema>, values: Values, signal: AbortSignal): Promise<Result>;
  /** The toast. Null is none. */
  success?: string | null;
}

/** Resolves with what `submit` gave, or with undefined if the form was dismissed. */
export function openForm<Schema extends z.ZodType, Result>({
  title,
  action = t('web:save'),
  submit,
  success = t('web:saved'),
  ...form
}: DialogForm<Schema, Result>): Promise<Result | undefined> {
  const render = (close: (result?: Result) => void) => (
    <Form
      {...form}
      action={action}
      frame={(fields, button) => (
        <DialogBody buttons={button} onClose={close}>
          {fields}
        </DialogBody>
      )}
      onUnchanged={() => {
        close();
        void refresh();
      }}
      submit={async (input, values, signal) => {
        const result = await submit(input, values, signal);
        // A request that has reached the server cannot be called back.
        if (signal.aborted) toast.error(t('web:doneBeforeCancel', { title }));
        else if (success) toast.success(success);
        close(result);
        void refresh();
      }}
    />
  );
  return openDialog(title, render, (form.columns ?? 1) > 1 ? 'md' : 'sm');
}

/** For a control that saves by itself. Resolves with undefined if the choice is put off. */
export function chooseSide(title: string, dispute: Omit<Dispute, 'settle'>): Promise<Side | undefined> {
  return openDialog<Side>(title, (close) => (
    <DialogBody onClose={close}>
      <Conflicts disputes={[{ ...dispute, settle: close }]} />
    </DialogBody>
  ));
}

/** The row action that asks, and then deletes. */
export function deletion(
  name: string,
  remove: () => Promise<unknown>,
  consequence?: string,
): { label: string; run(): Promise<void> } {
  return {
    label: t('web:delete'),
    async run() {
      if (await confirm(t('web:deleteOne', { name }), t('web:delete'), consequence))
        await change(remove, t('web:deleted'));
    },
  };
}
