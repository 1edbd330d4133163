import { Box, Breadcrumbs, Link, Tab, Tabs, Typography } from '@mui/material';
import type { ReactNode } from 'react';
import { Link as RouterLink, useLocation } from 'react-router-dom';
import { useSession } from '../app/client.js';
import { useLanguage } from '../app/language.js';
import { mayOpen, placeOf } from '../app/sections.js';
import { usePageTitle } from './page-title.js';

interface Props {
  title: string;
  parents?: { label: string; to: string }[];
  /** Beside the title. */
  status?: ReactNode;
  /** Search and actions, on the right. */
  children?: ReactNode;
}

export function LinkTabs({
  tabs,
  current,
  label,
}: {
  tabs: { label: string; to: string }[];
  current: number;
  label: string;
}): ReactNode {
  return (
    <Tabs value={current >= 0 && current} aria-label={label} variant="scrollable" scrollButtons={false}>
      {tabs.map(({ label: name, to }) => (
        <Tab key={to} label={name} component={RouterLink} to={to} />
      ))}
    </Tabs>
  );
}

export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return (
    <Box
      sx={{ display: 'flex', alignItems: 'center', flexWrap: 'wrap', gap: 1, minHeight: 38, flexShrink: 0 }}
    >
      {children}
    </Box>
  );
}

export const Spacer = (): ReactNode => <Box sx={{ flexGrow: 1 }} />;

export function PageHeader({ title, parents = [], status, children }: Props): ReactNode {
  const { t } = useLanguage();
  usePageTitle(title);
  return (
    <Toolbar>
      <Breadcrumbs aria-label={t('web:breadcrumbs')}>
        {parents.map(({ label, to }) => (
          <Link key={to} component={RouterLink} to={to}>
            {label}
          </Link>
        ))}
        <Typography variant="h1" sx={{ color: 'text.primary', overflowWrap: 'anywhere' }}>
          {title}
        </Typography>
      </Breadcrumbs>
      {status}
      <Spacer />
      {children}
    </Toolbar>
  );
}

/** The header of one of the menu's own pages, under the tabs of its section. */
export function SectionHeader({ children }: { children?: ReactNode }): ReactNode {
  const { t } = useLanguage();
  const role = useSession()?.role ?? 'user';
  const place = placeOf(useLocation().pathname);
  const tabs = place?.section.tabs.filter(({ path }) => mayOpen(path, role)) ?? [];
  return (
    <>
      {place && tabs.length > 1 && (
        <Box sx={{ mt: -1, borderBottom: 1, borderColor: 'divider' }}>
          <LinkTabs
            label={t(`web:menu.${place.section.name}`)}
            current={tabs.indexOf(place.tab)}
            tabs={tabs.map(({ name, path }) => ({ label: t(`web:menu.${name}`), to: path }))}
          />
        </Box>
      )}
      <PageHeader title={t(`web:menu.${place?.tab.name ?? 'account'}`)}>{children}</PageHeader>
    </>
  );
}
