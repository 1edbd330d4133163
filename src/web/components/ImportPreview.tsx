import { Box, Checkbox } from '@mui/material';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Page } from '../../core/contract/common.js';
import { refresh } from '../app/calls.js';
import { DialogBody } from '../app/dialogs.js';
import { useLanguage } from '../app/language.js';
import { toast } from '../app/toast.js';
import { ActionButton } from './ActionMenu.js';
import { DataTable, type Column } from './DataTable.js';
import { Warnings } from './Section.js';

interface Props<Row> {
  preview: UseQueryResult<{ rows: Row[]; ignored_columns: string[]; can_commit: boolean }>;
  columns: Column<Row>[];
  skipped: [lines: number[], set: (lines: number[]) => void];
  /** Resolves with the toast's text. */
  commit(): Promise<string>;
  close(): void;
}

/** What an import would do with each row of a file. A row can be left out. */
export function ImportPreview<Row extends { line: number; errors: string[] }>({
  preview,
  columns,
  skipped: [skipped, setSkipped],
  commit,
  close,
}: Props<Row>): ReactNode {
  const { t } = useLanguage();
  const { rows = [], ignored_columns: ignored = [] } = preview.data ?? {};
  // Rows with errors come first, or one of thousands would never be found.
  const results = rows.toSorted((a, b) => Math.sign(b.errors.length) - Math.sign(a.errors.length));
  const query = { ...preview, data: preview.data && { count: rows.length, results } } as UseQueryResult<
    Page<Row>
  >;
  const taken: Column<Row> = {
    ...{ field: 'line', label: t('web:import.line'), width: 90 },
    show: ({ line }) => (
      <label>
        <Checkbox
          size="small"
          sx={{ p: 0.5 }}
          checked={!skipped.includes(line)}
          onChange={(_, isTaken) =>
            setSkipped(isTaken ? skipped.filter((each) => each !== line) : [...skipped, line])
          }
        />
        {line}
      </label>
    ),
  };
  const errors: Column<Row> = {
    field: 'errors',
    label: t('web:import.errors'),
    show: (row) => row.errors.length > 0 && <Box sx={{ color: 'error.main' }}>{row.errors.join(' ')}</Box>,
  };
  const run = async () => {
    const outcome = await commit();
    close();
    toast.success(outcome);
    await refresh();
  };
  const button = (
    <ActionButton variant="contained" disabled={!preview.data?.can_commit || preview.isFetching} run={run}>
      {t('web:import.commit')}
    </ActionButton>
  );
  return (
    <DialogBody onClose={close} buttons={button}>
      <Warnings texts={[ignored.length > 0 && t('web:import.ignored', { columns: ignored.join(', ') })]} />
      <Box sx={{ height: '55vh', display: 'flex' }}>
        <DataTable
          label={t('web:import.action')}
          columns={[taken, ...columns, errors]}
          query={query}
          empty={t('web:import.noRows')}
          idOf={({ line }) => line}
          wraps
        />
      </Box>
    </DialogBody>
  );
}
