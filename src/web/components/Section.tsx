import {
  Alert,
  Box,
  Button,
  LinearProgress,
  Paper,
  Table,
  TableBody,
  TableCell,
  TableHead,
  TableRow,
  Typography,
} from '@mui/material';
import type { UseQueryResult } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { EMPTY_VALUE } from '../../core/format/values.js';
import { describeError } from '../../core/sdk/errors.js';
import { useLanguage } from '../app/language.js';

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <Paper
      component="section"
      variant="outlined"
      sx={{ p: 1.5, display: 'grid', gap: 1, alignContent: 'start', gridTemplateColumns: 'minmax(0, 1fr)' }}
    >
      <Box sx={{ display: 'flex', alignItems: 'center', flexWrap: 'wrap', gap: 1 }}>
        <Typography component="h2" sx={{ fontWeight: 600, flex: 1 }}>
          {title}
        </Typography>
        {action}
      </Box>
      {children}
    </Paper>
  );
}

/** Labelled values. */
export function Pairs({ pairs }: { pairs: [label: string, value: ReactNode][] }): ReactNode {
  if (pairs.length === 0) return null;
  return (
    <Box
      component="dl"
      sx={{ display: 'grid', gridTemplateColumns: 'fit-content(50%) 1fr', gap: '2px 16px', m: 0 }}
    >
      {pairs.map(([label, value], at) => (
        <Fragment key={at}>
          <Typography component="dt" variant="body2" sx={{ color: 'text.secondary' }}>
            {label}
          </Typography>
          <Typography
            component="dd"
            variant="body2"
            sx={{ overflowWrap: 'anywhere', whiteSpace: 'pre-line' }}
          >
            {value == null || value === '' ? EMPTY_VALUE : value}
          </Typography>
        </Fragment>
      ))}
    </Box>
  );
}

export function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <Typography variant="body2" sx={{ color: 'text.secondary' }}>
      {children}
    </Typography>
  );
}

export function Warnings({ texts }: { texts: (string | false | null | undefined)[] | undefined }): ReactNode {
  return [...new Set(texts)].map(
    (text) =>
      text && (
        <Alert key={text} severity="warning" sx={{ py: 0 }}>
          {text}
        </Alert>
      ),
  );
}

/** A call's answer once it has come, and until then a bar or the failure. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  const { t, language } = useLanguage();
  if (!query.error)
    return query.data === undefined ? <LinearProgress aria-label={t('web:loading')} /> : children(query.data);
  const retry = (
    <Button color="inherit" size="small" onClick={() => void query.refetch()}>
      {t('web:retry')}
    </Button>
  );
  return (
    <Alert severity="error" action={retry}>
      {describeError(query.error, language)}
    </Alert>
  );
}

/** Columns of sections, which become one on a narrow screen. */
export function SectionColumns({ columns, widths }: { columns: ReactNode[]; widths?: string }): ReactNode {
  return (
    <Box
      sx={{
        display: 'grid',
        gap: 1,
        alignItems: 'start',
        gridTemplateColumns: { md: widths ?? `repeat(${columns.length}, minmax(0, 1fr))` },
      }}
    >
      {columns.map((column, at) => (
        <Box key={at} sx={{ display: 'grid', gap: 1, gridTemplateColumns: 'minmax(0, 1fr)' }}>
          {column}
        </Box>
      ))}
    </Box>
  );
}

export function SmallTable({ headings, rows }: { headings: string[]; rows: ReactNode[][] }): ReactNode {
  return (
    <Table
      size="small"
      sx={{
        '& td, & th': { px: 0.75, py: 0.4, overflowWrap: 'break-word' },
        '& tbody tr:last-child td': { border: 0 },
      }}
    >
      <TableHead>
        <TableRow>
          {headings.map((heading) => (
            <TableCell key={heading} sx={{ color: 'text.secondary', fontWeight: 400, lineHeight: 1.3 }}>
              {heading}
            </TableCell>
          ))}
        </TableRow>
      </TableHead>
      <TableBody>
        {rows.map((cells, at) => (
          <TableRow key={at}>
            {cells.map((cell, column) => (
              <TableCell key={column}>{cell}</TableCell>
            ))}
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}
