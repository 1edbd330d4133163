import { Box, Chip, Tooltip } from '@mui/material';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../core/format/values.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';

interface Props {
  sampleId: number;
  filter: string;
  /** The table's own rows come first. */
  isReady: boolean;
  onApply(filter: string): void;
}

/** Each clause of the filter, with how many of the variants before it it removes. */
export function ClauseCounts({ sampleId, filter, isReady, onApply }: Props): ReactNode {
  const { t, language } = useLanguage();
  const { data, isPlaceholderData } = useCall(
    api.variants.explain,
    { sample_id: sampleId, filter },
    { enabled: filter !== '' && isReady, keepsPrevious: true, isShownInPlace: true },
  );
  if (!filter || !data) return null;
  const number = (value: number) => formatNumber(value, language);
  const without = (at: number) =>
    data.clauses
      .filter((_, other) => other !== at)
      .map(({ clause }) => (/ or /.test(clause) ? `(${clause})` : clause))
      .join(' and ');
  return (
    <Box
      role="group"
      aria-label={t('variants:clauses.title')}
      sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}
    >
      {data.clauses.map(({ clause, removes, removes_alone, left }, at) => (
        <Tooltip
          key={at}
          describeChild
          title={`${clause}. ${t('variants:clauses.hint', { removes: number(removes), alone: number(removes_alone) })}`}
        >
          <Chip
            disabled={isPlaceholderData}
            onDelete={() => onApply(without(at))}
            label={
              <Box component="span" sx={{ display: 'flex', gap: 1 }}>
                <Box component="span" sx={{ maxWidth: 260, overflow: 'hidden', textOverflow: 'ellipsis' }}>
                  {clause.replace(/ or is (known_pathogenic|frequency_exception)/g, '')}
                </Box>
                <b>−{number((data.clauses[at - 1]?.left ?? data.total) - left)}</b>
              </Box>
            }
          />
        </Tooltip>
      ))}
    </Box>
  );
}
