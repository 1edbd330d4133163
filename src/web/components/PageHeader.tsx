import { Box, Breadcrumbs, Link, Typography } from '@mui/material';
import { useEffect, type ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { useLanguage } from '../app/language.js';

interface Props {
  title: string;
  parents?: { label: string; to: string }[];
  /** Search and actions, on the right. */
  children?: ReactNode;
}

export function usePageTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · Varya`), [title]);
}

export function PageHeader({ title, parents = [], children }: Props): ReactNode {
  const { t } = useLanguage();
  usePageTitle(title);
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', flexWrap: 'wrap', gap: 1, minHeight: 38 }}>
      <Breadcrumbs aria-label={t('web:breadcrumbs')} sx={{ flexGrow: 1 }}>
        {parents.map(({ label, to }) => (
          <Link key={to} component={RouterLink} to={to}>
            {label}
          </Link>
        ))}
        <Typography variant="h1" sx={{ color: 'text.primary' }}>
          {title}
        </Typography>
      </Breadcrumbs>
      {children}
    </Box>
  );
}
