import { Alert, Typography } from '@mui/material';
import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import { formatNumber } from '../../../core/format/values.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { SHOWN_IN_PLACE } from '../../app/queries.js';
import { DataTable } from '../../components/DataTable.js';
import { DownloadButton } from '../../components/DownloadButton.js';
import { useListState } from '../../components/list-state.js';
import { PageHeader } from '../../components/PageHeader.js';
import { QueryField } from '../../components/QueryField.js';
import { useRouteProject, useRouteSample } from '../../components/route-objects.js';
import { useColumnVisibility, variantColumns } from './variant-columns.js';

const FILTER_EXAMPLE = 'impact >= MODERATE and gnomad_g_max < 0.01 and not clinvar = benign';

export function VariantsScreen(): ReactNode {
  const { t, language } = useLanguage();
  const { projectId, project } = useRouteProject();
  const { sampleId, sample } = useRouteSample();
  const list = useListState();
  const [visibility, setVisibility] = useColumnVisibility();
  const selection = { sample_id: sampleId, filter: list.text('filter'), ordering: list.ordering?.split(',') };
  const input = {
    ...selection,
    project_id: projectId,
    page: list.page,
    page_size: list.page_size,
    calc_project_freq: visibility.project_freq,
  };
  const query = useQuery({
    queryKey: ['variants', input, language],
    queryFn: ({ signal }) => api.variants.list(input, { signal }),
    enabled: sample !== undefined,
    placeholderData: keepPreviousData,
    meta: SHOWN_IN_PLACE,
  });

  const queries = useQueryClient();
  const { mutate: decide } = useMutation({
    mutationFn: (decision: { variant_id: string; in_report: boolean }) =>
      api.variants.decide({ id: sampleId, ...decision }),
    onSuccess: () => queries.invalidateQueries({ queryKey: ['variants'] }),
  });
  const hasGenes = !sample?.result || 'genes' in sample.result.sources;
  const columns = useMemo(
    () => variantColumns(language, hasGenes, (row, in_report) => decide({ variant_id: row.id, in_report })),
    [language, hasGenes, decide],
  );

  const parents = [
    { label: t('web:projects.title'), to: '/projects' },
    { label: project?.name ?? t('core:field.project'), to: `/projects/${projectId}/samples` },
  ];
  const found = query.error ? undefined : query.data;
  const warnings = [...(sample?.result?.stale ? [t('web:variants.stale')] : []), ...(found?.warnings ?? [])];
  return (
    <>
      <PageHeader title={sample?.name ?? t('core:field.variants')} parents={parents}>
        {found && (
          <Typography role="status" sx={{ color: 'text.secondary', mr: 1 }}>
            {t('web:variants.count', {
              shown: formatNumber(found.count, language),
              all: formatNumber(found.total, language),
            })}
          </Typography>
        )}
        <DownloadButton open={() => api.variants.download(selection)}>TSV</DownloadButton>
        <DownloadButton open={() => api.analyses.file({ id: sampleId, name: 'variants.vcf.gz' })}>
          VCF
        </DownloadButton>
        <DownloadButton variant="contained" open={() => api.reports.download({ id: sampleId })}>
          {t('web:report')}
        </DownloadButton>
      </PageHeader>
      <QueryField
        list={list}
        name="filter"
        label={t('web:variants.filter')}
        placeholder={FILTER_EXAMPLE}
        error={query.isError && selection.filter !== ''}
        slotProps={{
          inputLabel: { shrink: true },
          htmlInput: { spellCheck: false, sx: { fontFamily: 'ui-monospace, monospace' } },
        }}
        sx={{ bgcolor: 'background.paper' }}
      />
      {warnings.map((warning) => (
        <Alert key={warning} severity="warning" sx={{ py: 0 }}>
          {warning}
        </Alert>
      ))}
      <DataTable
        label={t('core:field.variants')}
        {...{ columns, query, list }}
        empty={t(selection.filter ? 'web:variants.nonePass' : 'web:variants.empty')}
        hidden={visibility}
        onHiddenChange={setVisibility}
      />
    </>
  );
}
