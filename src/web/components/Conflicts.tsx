import { Alert, Box, Button, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { useId, type ReactNode } from 'react';
import { EMPTY_VALUE } from '../../core/format/values.js';
import { useLanguage } from '../app/language.js';
import type { Field } from './fields.js';

export type Side = 'theirs' | 'yours';

export interface Dispute {
  label: string;
  theirs: ReactNode;
  yours: ReactNode;
  settle(side: Side): void;
}

/** What a field holds, in the words that the field itself would show. */
export function FieldValue({ field, value }: { field: Field; value: unknown }): ReactNode {
  const { t } = useLanguage();
  const { options = [], type } = field;
  const { data = [] } = useQuery({
    queryKey: ['options', useId()],
    queryFn: () => (Array.isArray(options) ? options : options('')),
    enabled: !Array.isArray(options),
    gcTime: 0,
  });
  if (type === 'switch') return t(value ? 'core:yes' : 'core:no');
  if (type === 'file' && value !== '') return (value as { name?: string }).name ?? t('web:conflict.newFile');
  const offered = Array.isArray(options) ? options : data;
  const words = [value].flat().map((each) => offered.find((option) => option.value === each)?.label ?? each);
  return words.join(', ') || EMPTY_VALUE;
}

/** The fields that two people changed, each with both values and the choice between them. */
export function Conflicts({ disputes }: { disputes: Dispute[] }): ReactNode {
  const { t } = useLanguage();
  return (
    <Alert severity="warning" sx={{ '& .MuiAlert-message': { flex: 1 } }}>
      {t('web:conflict.notice')}
      {disputes.map((dispute) => (
        <Box key={dispute.label} role="group" aria-label={dispute.label} sx={{ mt: 1.5 }}>
          <Typography variant="body2" sx={{ fontWeight: 600 }}>
            {dispute.label}
          </Typography>
          <Box sx={{ display: 'grid', gridTemplateColumns: 'repeat(2, minmax(0, 1fr))', gap: 2 }}>
            {(['theirs', 'yours'] as const).map((side) => (
              <Box
                key={side}
                sx={{ display: 'flex', flexDirection: 'column', alignItems: 'start', gap: 0.5 }}
              >
                <Typography variant="caption">{t(`web:conflict.${side}`)}</Typography>
                <Box
                  sx={{ flex: 1, whiteSpace: 'pre-wrap', overflowWrap: 'anywhere', color: 'text.primary' }}
                >
                  {dispute[side]}
                </Box>
                <Button size="small" variant="outlined" onClick={() => dispute.settle(side)}>
                  {t(side === 'theirs' ? 'core:edit.takeTheirs' : 'core:edit.keepYours')}
                </Button>
              </Box>
            ))}
          </Box>
        </Box>
      ))}
    </Alert>
  );
}
