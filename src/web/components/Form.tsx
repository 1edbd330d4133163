import {
  Alert,
  Box,
  Button,
  Checkbox,
  FormControlLabel,
  FormHelperText,
  TextField,
  Typography,
} from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { lazy, Suspense, useState, type ReactNode, type SubmitEvent } from 'react';
import type { z } from 'zod';
import { validate, type FieldProblems } from '../../core/contract/validation.js';
import { translate } from '../../core/i18n/translate.js';
import { conflictsOf } from '../../core/sdk/conflicts.js';
import { ApiError, describeError } from '../../core/sdk/errors.js';
import { t, useLanguage } from '../app/language.js';
import { SHOWN_IN_PLACE } from '../app/queries.js';
import { Conflicts } from './Conflicts.js';
import { initialValues, inputFrom, shownFields, type Field, type Values } from './fields.js';
import { FileField } from './FileField.js';
import { editsOf, isEdit } from './form-edits.js';
import { useEdit, type EditProps } from './use-edit.js';

// The login page has no choices, and must stay small.
const ChoiceField = lazy(() => import('./ChoiceField.js'));

export interface FormProps<Schema extends z.ZodType> extends EditProps {
  /** The endpoint's input, so that the form checks what the server will. If it has `was`, only changes are sent. */
  schema: Schema;
  /** Values that nobody types. */
  given?: object;
  action: string;
  submit(input: z.output<Schema>, values: Values): Promise<unknown>;
  /** Called in place of `submit` when an edit has changed nothing. */
  onUnchanged?(): void;
  /** Shown beside a failure, to offer a way on. */
  remedy?(error: unknown, input: z.output<Schema>): ReactNode;
  /** Stands above the fields. */
  notice?: ReactNode;
  columns?: number;
  /** Lays the form out around its fields and its button. */
  frame?(fields: ReactNode, button: ReactNode): ReactNode;
}

interface ControlProps {
  field: Field;
  value: unknown;
  error: string | undefined;
  isFirst: boolean;
  onChange(value: unknown): void;
}

function Control({ field, value, error, isFirst, onChange }: ControlProps): ReactNode {
  const { name, label, type, help, autoComplete } = field;
  if (type === 'heading') return <Typography sx={{ fontWeight: 600 }}>{label}</Typography>;
  if (type === 'file')
    return <FileField {...field} current={(value as { name?: string }).name} {...{ error, onChange }} />;
  if (type === 'one' || type === 'some' || type === 'tags')
    return <ChoiceField {...field} {...{ value, error, onChange }} autoFocus={isFirst} />;
  if (type === 'switch')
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
  return (
    <TextField
      fullWidth
      placeholder={type === 'date' ? t('web:dateFormat') : undefined}
      {...{
        name,
        label,
        autoComplete,
        value,
        autoFocus: isFirst,
        error: Boolean(error),
        helperText: error ?? help,
      }}
      {...(type === 'multiline' || type === 'words'
        ? { multiline: true, minRows: type === 'words' ? 1 : 2, maxRows: 10 }
        : { type: type === 'number' || type === 'date' ? 'text' : type })}
      slotProps={{
        htmlInput: type === 'number' ? { inputMode: 'decimal' } : {},
      }}
      onChange={({ target }) => onChange(target.value)}
    />
  );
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
  const saving = useMutation({
    mutationFn: (input: z.output<Schema>) => submit(input, inputFrom(fields, values)),
    onSettled: (_, failure) => setConflicts(conflictsOf(failure)),
    meta: SHOWN_IN_PLACE,
  });
  const { error, variables } = saving;

  const onSubmit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = event.currentTarget;
    const showFault = () =>
      setTimeout(() =>
        form
          .querySelector('.Mui-error, [role=alert]:not(.MuiAlert-colorInfo)')
          ?.scrollIntoView({ block: 'center' }),
      );
    const whole = { ...prepare(inputFrom(fields, values)) };
    const input = isEdit(schema) ? editsOf(schema, fields, whole, seen) : whole;
    if (!input) return props.onUnchanged?.();
    const result = validate(schema, { ...input, ...given });
    setProblems(result.problems ?? {});
    if (!result.problems)
      return saving.mutate(result.value, { onError: showFault, onSuccess: () => markSaved(whole) });
    saving.reset();
    showFault();
  };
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
          <Suspense fallback={<Box sx={{ height: 38 }} />}>
            <Control
              field={field}
              value={values[field.name]}
              error={messages.find(({ path }) => isAbout(field.name, path))?.text}
              isFirst={index === 0}
              onChange={(value) => setValues((old) => ({ ...old, [field.name]: value }))}
            />
          </Suspense>
        </Box>
      ))}
    </Box>
  );
  const button = (
    <Button type="submit" variant="contained" size={frame ? 'medium' : 'large'} loading={saving.isPending}>
      {action}
    </Button>
  );
  return (
    <Box
      component="form"
      noValidate
      onSubmit={onSubmit}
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
