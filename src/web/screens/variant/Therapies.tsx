import { Box, Typography } from '@mui/material';
import type { ReactNode } from 'react';
import type { TherapyText } from '../../../core/contract/classification.js';
import { useLanguage } from '../../app/language.js';
import { Section, Note } from '../../components/Section.js';

export function Therapies({ therapies }: { therapies: TherapyText[] }): ReactNode {
  const { t } = useLanguage();
  if (therapies.length === 0) return null;
  return (
    <Section title={t('acmg:therapies.heading')}>
      <Note>{t('acmg:therapies.help')}</Note>
      <Box component="ul" sx={{ listStyle: 'none', m: 0, p: 0 }}>
        {therapies.map(({ therapy, response, level, tumour_type, filed_under, source }, at) => (
          <Box component="li" key={at} sx={{ py: 0.5, borderTop: 1, borderColor: 'divider' }}>
            <Typography variant="body2">
              <b>{therapy}</b>: {response}
            </Typography>
            <Typography variant="caption" component="p" sx={{ color: 'text.secondary' }}>
              {[`${t('acmg:therapies.level')} ${level}`, tumour_type, filed_under, source].join(' · ')}
            </Typography>
          </Box>
        ))}
      </Box>
    </Section>
  );
}
