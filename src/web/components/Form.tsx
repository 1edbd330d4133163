import { Alert, Box, Button, TextField, type TextFieldProps } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import type { z } from 'zod';
import { trimStrings, validate, type FieldProblems } from '../../core/contract/validation.js';
import { translate } from '../../core/i18n/translate.js';
import { ApiError, describeError } from '../../core/sdk/errors.js';
import { useLanguage } from '../app/language.js';
import { SHOWN_IN_PLACE } from '../app/queries.js';

interface Props<Schema extends z.ZodType> {
  /** The endpoint's input, so that the form checks what the server will. */
  schema: Schema;
  fields: (TextFieldProps & { name: string })[];
  /** Values that nobody types. */
  given?: object;
  action: string;
  submit(input: z.output<Schema>): Promise<unknown>;
  /** Shown beside a failure, to offer a way on. */
  remedy?(error: unknown, input: z.output<Schema>): ReactNode;
}

/** The one form pattern. Messages stand by their fields, and a failed save keeps what was typed. */
export function Form<Schema extends z.ZodType>({
  schema,
  fields,
  given,
  action,
  submit,
  remedy,
}: Props<Schema>): ReactNode {
  const { language } = useLanguage();
  const [problems, setProblems] = useState<FieldProblems>({});
  const saving = useMutation({ mutationFn: submit, meta: SHOWN_IN_PLACE });
  const { error, variables } = saving;

  const onSubmit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const result = validate(schema, {
      ...trimStrings(Object.fromEntries(new FormData(event.currentTarget))),
      ...given,
    });
    setProblems(result.problems ?? {});
    if (result.problems) saving.reset();
    else saving.mutate(result.value);
  };
  const serverMessages = error instanceof ApiError ? error.fields : {};
  const isExplainedByFields = fields.some(({ name }) => name in serverMessages);
  return (
    <Box component="form" noValidate onSubmit={onSubmit} sx={{ display: 'grid', gap: 2 }}>
      {error && !isExplainedByFields && (
        <Alert severity="error">
          {describeError(error, language)} {variables !== undefined && remedy?.(error, variables)}
        </Alert>
      )}
      {fields.map((field, index) => {
        const [problem] = problems[field.name] ?? [];
        const message = problem ? translate(language, problem) : serverMessages[field.name]?.[0];
        return (
          <TextField
            key={field.name}
            autoFocus={index === 0}
            {...field}
            error={Boolean(message)}
            helperText={message}
          />
        );
      })}
      <Button type="submit" variant="contained" size="large" loading={saving.isPending}>
        {action}
      </Button>
    </Box>
  );
}
