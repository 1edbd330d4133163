import { Alert, Box, Button } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { Suspense, useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import type { z } from 'zod';
import { isSameValue } from '../../core/contract/edits.js';
import { validate, type FieldProblems } from '../../core/contract/validation.js';
import { translate } from '../../core/i18n/translate.js';
import { conflictsOf } from '../../core/sdk/conflicts.js';
import { ApiError, describeError } from '../../core/sdk/errors.js';
import { t, useLanguage } from '../app/language.js';
import { SHOWN_IN_PLACE } from '../app/queries.js';
import { useUnsavedTyping } from '../app/unsaved.js';
import { Conflicts } from './Conflicts.js';
import { Control } from './Control.js';
import type { FieldStatus } from './field-status.js';
import { initialValues, inputFrom, shownFields, type Values } from './fields.js';
import { editsOf, isEdit } from './form-edits.js';
import { useEdit, type EditProps } from './use-edit.js';

export interface FormProps<Schema extends z.ZodType> extends EditProps {
  /** The endpoint's input, so that the form checks what the server will. If it has `was`, only changes are sent. */
  schema: Schema;
  /** Values that nobody types. */
  given?: object;
  action: string;
  /** `signal` is aborted when the form is closed, as by Cancel. */
  submit(input: z.output<Schema>, values: Values, signal: AbortSignal): Promise<unknown>;
  /** Called in place of `submit` when an edit has changed nothing. */
  onUnchanged?(): void;
  /** Shown beside a failure, to offer a way on. */
  remedy?(error: unknown, input: z.output<Schema>): ReactNode;
  /** Stands above the fields. */
  notice?: ReactNode;
  columns?: number;
  /** For a form in a page: leaving asks before a change is lost. A dialog does that by itself. */
  guardsTyping?: boolean;
  /** Lays the form out around its fields and its button. */
  frame?(fields: ReactNode, button: ReactNode): ReactNode;
}

/** The one form pattern. Messages stand by their fields, and a failed save keeps what was typed. */
export function Form<Schema extends z.ZodType>(props: FormProps<Schema>): ReactNode {
  const {
    schema,
    initial = {},
    given,
    prepare = (values) => values,
    action,
    submit,
    remedy,
    notice,
    columns = 1,
    frame,
  } = props;
  const { language } = useLanguage();
  const [values, setValues] = useState(() => initialValues(props.fields, initial));
  const [problems, setProblems] = useState<FieldProblems>({});
  const fields = shownFields(props.fields, values);
  const { seen, disputes, setConflicts, markSaved } = useEdit(props, values, setValues);
  const closing = useRef<AbortController>(undefined);
  useEffect(() => () => closing.current?.abort(), []);
  const saving = useMutation({
    mutationFn(input: z.output<Schema>) {
      closing.current = new AbortController();
      return submit(input, inputFrom(fields, values), closing.current.signal);
    },
    onSettled: (_, failure) => setConflicts(conflictsOf(failure)),
    meta: SHOWN_IN_PLACE,
  });
  const { error, variables } = saving;
  // A refusal is about the value that was sent, and goes when that is changed.
  const [sentValues, setSentValues] = useState(values);
  const [savedValues, setSavedValues] = useState(values);
  useUnsavedTyping(props.guardsTyping === true && !isSameValue(values, savedValues));

  const element = useRef<HTMLFormElement>(null);
  const showFault = () =>
    setTimeout(() =>
      element.current
        ?.querySelector('.Mui-error, [role=alert]:not(.MuiAlert-colorInfo)')
        ?.scrollIntoView({ block: 'center' }),
    );
  const [statuses, setStatuses] = useState<Record<string, FieldStatus>>({});
  const has = (status: FieldStatus) => Object.values(statuses).includes(status);
  const isFieldBusy = has('busy');
  const [isWaiting, setWaiting] = useState(false);
  const sendWhenReady = useEffectEvent(() => send());
  useEffect(() => {
    if (isWaiting && !isFieldBusy) sendWhenReady();
  }, [isWaiting, isFieldBusy]);

  function send(): unknown {
    setWaiting(isFieldBusy);
    if (isFieldBusy || saving.isPending) return;
    if (has('refused')) return showFault();
    const whole = { ...prepare(inputFrom(fields, values)) };
    const input = isEdit(schema) ? editsOf(schema, fields, whole, seen) : whole;
    if (!input) return props.onUnchanged?.();
    const result = validate(schema, { ...input, ...given });
    setSentValues(values);
    setProblems(result.problems ?? {});
    if (result.problems) {
      saving.reset();
      return showFault();
    }
    return saving.mutate(result.value, {
      onError: showFault,
      onSuccess() {
        markSaved(whole);
        setSavedValues(values);
      },
    });
  }
  const messages = [
    ...Object.entries(problems).map(([path, all]) => ({
      path,
      text: all
        .map((problem) =>
          problem.key === 'core:validation.date' ? t('web:notDate') : translate(language, problem),
        )
        .join(' '),
    })),
    ...Object.entries(error instanceof ApiError ? error.fields : {}).map(([path, all]) => ({
      path,
      text: all?.join(' ') ?? '',
    })),
  ];
  const isAbout = (name: string, path: string) => `${path}.`.startsWith(`${name}.`);
  const strays = messages
    .filter(({ path }) => !fields.some(({ name }) => isAbout(name, path)))
    .map(({ text }) => text);
  const isConflict = conflictsOf(error).length > 0;
  const general =
    error && !isConflict && messages.length === 0 ? describeError(error, language) : strays.join(' ');

  const body = (
    <Box
      sx={{
        display: 'grid',
        gap: 2,
        gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
        '& > .MuiAlert-root': { gridColumn: '1 / -1' },
      }}
    >
      {notice && <Alert severity="info">{notice}</Alert>}
      {disputes.length > 0 && <Conflicts disputes={disputes} />}
      {general && (
        <Alert severity="error">
          {general} {error && variables !== undefined && remedy?.(error, variables)}
        </Alert>
      )}
      {fields.map((field, index) => (
        <Box
          key={field.name}
          sx={{
            gridColumn: field.isWide || /heading|multiline/.test(field.type ?? '') ? '1 / -1' : undefined,
          }}
        >
          <Suspense fallback={<Box aria-busy sx={{ height: 38 }} />}>
            <Control
              field={field}
              value={values[field.name]}
              error={
                values[field.name] === sentValues[field.name]
                  ? messages.find(({ path }) => isAbout(field.name, path))?.text
                  : undefined
              }
              isFirst={index === 0}
              onChange={(value) => setValues((old) => ({ ...old, [field.name]: value }))}
              onStatus={(status) => setStatuses((old) => ({ ...old, [field.name]: status }))}
            />
          </Suspense>
        </Box>
      ))}
    </Box>
  );
  const button = (
    <Button
      type="submit"
      variant="contained"
      size={frame ? 'medium' : 'large'}
      loading={saving.isPending || isWaiting}
    >
      {action}
    </Button>
  );
  return (
    <Box
      component="form"
      noValidate
      ref={element}
      onSubmit={(event) => {
        event.preventDefault();
        send();
      }}
      sx={{ display: 'flex', flexDirection: 'column', minHeight: 0, gap: frame ? 0 : 2 }}
    >
      {frame?.(body, button) ?? (
        <>
          {body}
          {button}
        </>
      )}
    </Box>
  );
}
