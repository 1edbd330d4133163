import { Alert, Box, LinearProgress, Paper, Typography } from '@mui/material';
import { Fragment, type ReactNode } from 'react';
import { STATISTIC_GROUPS } from '../../../core/contract/variants.js';
import { EMPTY_VALUE, formatDecimal, formatNumber } from '../../../core/format/values.js';
import { columnLabel, formatCell } from '../../../core/format/variant-cell.js';
import type { Language } from '../../../core/i18n/translate.js';
import { describeError } from '../../../core/sdk/errors.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';

function labelOf(group: string, value: string | null, language: Language): string {
  if (value === null) return EMPTY_VALUE;
  if (group === 'ab' || group === 'read_depth') return `≥ ${formatDecimal(Number(value), language)}`;
  return formatCell({ [group]: value } as unknown as VariantRow, group, language);
}

/** Counts of the variants that the filter keeps. */
export function Statistics({ sampleId, filter }: { sampleId: number; filter: string }): ReactNode {
  const { t, language } = useLanguage();
  const { data, error } = useCall(
    api.variants.statistics,
    { sample_id: sampleId, filter },
    { isShownInPlace: true },
  );
  if (error) return <Alert severity="error">{describeError(error, language)}</Alert>;
  if (!data) return <LinearProgress aria-label={t('variants:statistics.title')} />;
  const figures = [
    ...(['total', 'snp', 'indel', 'other'] as const).map((name) => [
      name,
      formatNumber(data[name], language),
    ]),
    ['ts_tv', formatNumber(data.ts_tv, language, 2)],
  ];
  return (
    <Box
      tabIndex={0}
      role="region"
      aria-label={t('variants:statistics.title')}
      sx={{ flex: 1, minHeight: 0, overflowY: 'auto' }}
    >
      <Paper variant="outlined" sx={{ display: 'flex', gap: 5, p: 1.5, mb: 1 }}>
        {figures.map(([name, value]) => (
          <div key={name}>
            <Typography variant="body2" sx={{ color: 'text.secondary' }}>
              {t(`variants:statistics.${name}`)}
            </Typography>
            <Typography sx={{ fontSize: '1.3rem', fontWeight: 600 }}>{value}</Typography>
          </div>
        ))}
      </Paper>
      <Box sx={{ columnWidth: 320, columnGap: 1 }}>
        {STATISTIC_GROUPS.filter((group) => data.groups[group].length > 0).map((group) => {
          const most = Math.max(...data.groups[group].map(({ count }) => count));
          return (
            <Paper key={group} variant="outlined" sx={{ p: 1.5, mb: 1, breakInside: 'avoid' }}>
              <Typography component="h2" sx={{ fontWeight: 600, mb: 0.5 }}>
                {columnLabel(group, language)}
              </Typography>
              <Box
                sx={{
                  display: 'grid',
                  gridTemplateColumns: 'fit-content(55%) 1fr auto',
                  columnGap: 1,
                  alignItems: 'center',
                }}
              >
                {data.groups[group].map(({ value, count }) => (
                  <Fragment key={value}>
                    <Typography variant="body2">{labelOf(group, value, language)}</Typography>
                    <Box
                      sx={{
                        height: 10,
                        minWidth: 2,
                        width: `${(100 * count) / most}%`,
                        bgcolor: 'primary.main',
                        borderRadius: 0.5,
                      }}
                    />
                    <Typography variant="body2" align="right">
                      {formatNumber(count, language)}
                    </Typography>
                  </Fragment>
                ))}
              </Box>
            </Paper>
          );
        })}
      </Box>
    </Box>
  );
}
