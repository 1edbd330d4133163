import { Box } from '@mui/material';
import type { ReactNode } from 'react';
import { accuracyRows } from '../../../core/analysis/validation.js';
import type { Validation, ValidationResult as Result } from '../../../core/contract/validations.js';
import { formatDecimal, formatNumber } from '../../../core/format/values.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { DataTable } from '../../components/DataTable.js';
import { Note, Pairs, SmallTable } from '../../components/Section.js';
import { useList } from '../../components/list-state.js';

const COUNTS = ['tp', 'fn', 'tp_calls', 'fp'] as const;
const FRACTIONS = ['recall', 'precision', 'f_measure'] as const;

export function ValidationResult({
  validation,
  result,
}: {
  validation: Validation;
  result: Result;
}): ReactNode {
  const { t, language } = useLanguage();
  const { id, truth, confident, utility_versions: versions } = validation;
  const discordant = useList(api.validations.discordant, () => ({ id }), { prefix: `errors${id}_` });
  return (
    <>
      <Pairs
        pairs={[
          [t('admin:validation.truth'), truth],
          [t('admin:validation.confident'), confident],
          [t('admin:validation.comparedBases'), formatNumber(result.compared_bases, language)],
          [
            t('admin:validation.versions'),
            Object.entries(versions ?? {})
              .map((pair) => pair.join(' '))
              .join(', '),
          ],
        ]}
      />
      <SmallTable
        headings={['type', ...COUNTS, ...FRACTIONS].map((name) => t(`validation:field.${name}`))}
        rows={accuracyRows(result).map((row) => [
          t(`validation:type.${row.type}`),
          ...COUNTS.map((name) => row[name]),
          ...FRACTIONS.map((name) => formatNumber(row[name], language, 4)),
        ])}
      />
      <Note>{t('validation:formulas')}</Note>
      <Box sx={{ height: 280, display: 'flex' }}>
        <DataTable
          {...discordant}
          label={t('admin:validation.errors')}
          empty={t('admin:validation.noErrors')}
          idOf={({ kind, chrom, pos, ref, alt }) => [kind, chrom, pos, ref, alt].join()}
          columns={[
            { field: 'kind', label: t('validation:field.kind'), width: 80 },
            {
              field: 'pos',
              label: t('web:variant'),
              show: ({ chrom, pos, ref, alt }) => `${chrom}:${pos} ${ref}>${alt}`,
            },
            { field: 'read_depth', label: t('columns:read_depth'), width: 90, isNumber: true },
            {
              field: 'ab',
              label: t('columns:ab'),
              width: 90,
              isNumber: true,
              show: ({ ab }) => formatDecimal(ab, language),
            },
            {
              field: 'reason',
              label: t('validation:field.reason'),
              show: ({ reason }) => t(`validation:reason.${reason}`),
            },
          ]}
        />
      </Box>
    </>
  );
}
