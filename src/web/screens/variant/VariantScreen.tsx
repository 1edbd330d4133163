import ChevronLeftIcon from '@mui/icons-material/ChevronLeft';
import ChevronRightIcon from '@mui/icons-material/ChevronRight';
import { Box, FormControlLabel, IconButton, LinearProgress } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, useEffect, type ReactNode } from 'react';
import { useLocation, useNavigate, useParams } from 'react-router-dom';
import type { Project } from '../../../core/contract/projects.js';
import type { Sample } from '../../../core/contract/samples.js';
import { formatAllele, formatVariant } from '../../../core/format/variant-cell.js';
import { getVariant } from '../../../core/sdk/lookups.js';
import { hasPlace, type VariantRow } from '../../../core/variants/variant.js';
import { useCall } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { OUTLASTS_CHANGES, SHOWN_IN_PLACE } from '../../app/queries.js';
import { showError } from '../../app/toast.js';
import { LinkTabs, PageHeader } from '../../components/PageHeader.js';
import { Note, SectionColumns } from '../../components/Section.js';
import { useList, useListState } from '../../components/list-state.js';
import {
  samplePath,
  useLeaveIfMissing,
  useRouteSample,
  variantPath,
} from '../../components/route-objects.js';
import { CarrierTable } from '../search/CarrierTable.js';
import { classify } from '../variants/decisions.js';
import { toggleInReport } from '../variants/in-report.js';
import { rememberPlace } from '../variants/last-place.js';
import { orderingOf } from '../variants/layout.js';
import { ReviewKeys } from '../variants/review-keys.js';
import { Criteria } from './Criteria.js';
import { Decision } from './Decision.js';
import { InReportBox } from './InReportBox.js';
import { KeptLoaded } from './KeptLoaded.js';
import { DepthPlot } from './DepthPlot.js';
import { Diseases, PanelVerdicts } from './Knowledge.js';
import { Measurement } from './Measurement.js';
import { Partners } from './Partners.js';
import { Segregation } from './Segregation.js';
import { CallEvidence, Clinical, Frequencies, Scores, Transcripts } from './evidence-sections.js';

const GenomeBrowser = lazy(() => import('./GenomeBrowser.js'));

const TABS = { overview: '', igv: '/igv', others: '/search-in-other-samples' };

type Props = { sample: Sample; row: VariantRow };

function Overview({ sample, row }: Props): ReactNode {
  const variant = { id: sample.id, variant_id: row.id };
  const worksheet = useCall(api.classification.get, variant, { isShownInPlace: true });
  return (
    <SectionColumns
      columns={[
        !hasPlace(row) ? (
          <Measurement row={row} />
        ) : (
          <>
            <DepthPlot sample={sample} row={row} />
            <Transcripts row={row} />
            <Partners sample={sample} row={row} />
            <Segregation sample={sample} row={row} />
            <SectionColumns
              columns={[
                <CallEvidence row={row} />,
                <>
                  <Frequencies row={row} />
                  <Scores row={row} />
                </>,
              ]}
            />
          </>
        ),
        <>
          <KeptLoaded query={worksheet}>
            {(data) => (
              <>
                <Decision sample={sample} row={row} worksheet={data} />
                <PanelVerdicts sampleId={sample.id} worksheet={data} />
                {(data.cnv ?? data.acmg) && row.gene && <Diseases diseases={data.diseases} />}
                {(data.cnv ?? data.acmg ?? data.amp) && (
                  <Criteria variant={variant} worksheet={data} isOpen={sample.status === 'open'} />
                )}
              </>
            )}
          </KeptLoaded>
          {hasPlace(row) && <Clinical row={row} sample={sample} />}
        </>,
      ]}
    />
  );
}

function OtherSamples({ sample, row }: Props): ReactNode {
  const { t } = useLanguage();
  const found = useList(api.search.otherSamples, () => ({ id: sample.id, variant_id: row.id }), {
    prefix: 'others_',
  });
  return <CarrierTable {...found} empty={t('variants:noOthers')} />;
}

/** Goes to the variant before or after this one in the table that the URL describes, also across its pages. */
function useStep(sample: Sample, variantId: string, suffix: string): (by: 1 | -1) => Promise<void> {
  const navigate = useNavigate();
  const list = useListState();
  const pageOf = (page: number) =>
    api.variants.list({
      sample_id: sample.id,
      filter: list.text('filter'),
      ordering: orderingOf(list),
      page,
      page_size: list.page_size,
    });
  // As it was on coming here: a decision may since have taken this variant out of the filter.
  const { data } = useQuery({
    queryKey: ['siblings', sample.id, variantId],
    queryFn: () => pageOf(list.page),
    gcTime: 0,
    meta: { ...OUTLASTS_CHANGES, ...SHOWN_IN_PLACE },
  });
  return async (by) => {
    const rows = data?.results ?? [];
    const at = rows.findIndex(({ id }) => id === variantId);
    const page = rows[at + by] ? list.page : list.page + by;
    const next =
      at < 0 || page < 1 ? undefined : (rows[at + by] ?? (await pageOf(page)).results.at(by > 0 ? 0 : -1));
    const parameters = new URLSearchParams(location.search);
    parameters.set('page', String(page));
    if (next) await navigate(`${variantPath(sample, next.id)}${suffix}?${parameters}`);
  };
}

function Variant({ project, sample }: { project: Project; sample: Sample }): ReactNode {
  const { t } = useLanguage();
  const navigate = useNavigate();
  const { search } = useLocation();
  const { variantId = '', tab } = useParams();
  const suffix = Object.values(TABS).find((each) => each === `/${tab}`) ?? '';
  const table = `${samplePath(sample)}/variants${search}`;
  const query = useQuery({
    queryKey: ['variant', sample.id, variantId],
    queryFn: ({ signal }) =>
      getVariant(client, { project_id: project.id, sample_id: sample.id, id: variantId }, { signal }),
  });
  useLeaveIfMissing(query.error, table);
  useEffect(() => rememberPlace(sample.id, { variantId }), [sample.id, variantId]);
  const stepBy = useStep(sample, variantId, suffix);
  const step = (by: 1 | -1) => void stepBy(by).catch(showError);
  const pathOf = (each: string) => variantPath(sample, variantId) + each + search;
  const parents = [
    { label: project.name, to: `/projects/${project.id}/samples` },
    { label: sample.name, to: table },
  ];
  return (
    <KeptLoaded query={query}>
      {(row) => (
        <>
          <ReviewKeys
            actions={{
              next: () => step(1),
              previous: () => step(-1),
              back: () => void navigate(table),
              reads: () => void navigate(pathOf(suffix === TABS.igv ? '' : TABS.igv)),
              include: () => void toggleInReport(sample, row),
              classify: () => void classify(sample, row).catch(showError),
            }}
          />
          <PageHeader
            title={[formatVariant(row), row.protein].filter(Boolean).join(' ')}
            parents={parents}
            status={!formatVariant(row).endsWith(formatAllele(row)) && <Note>{formatAllele(row)}</Note>}
          >
            <FormControlLabel
              label={t(row.withheld ? 'variants:withheld.short' : 'columns:in_report')}
              control={
                <InReportBox
                  row={row}
                  disabled={sample.status !== 'open'}
                  onChange={() => void toggleInReport(sample, row)}
                />
              }
            />
            <IconButton size="small" title={t('variants:keys.previous')} onClick={() => step(-1)}>
              <ChevronLeftIcon />
            </IconButton>
            <IconButton size="small" title={t('variants:keys.next')} onClick={() => step(1)}>
              <ChevronRightIcon />
            </IconButton>
          </PageHeader>
          <Box sx={{ mt: -1, borderBottom: 1, borderColor: 'divider' }}>
            <LinkTabs
              label={formatVariant(row)}
              current={Object.values(TABS).indexOf(suffix)}
              tabs={Object.entries(TABS).map(([name, each]) => ({
                label: t(`variants:tabs.${name}`),
                to: pathOf(each),
              }))}
            />
          </Box>
          {suffix === TABS.overview && <Overview sample={sample} row={row} />}
          {suffix === TABS.others && <OtherSamples sample={sample} row={row} />}
          <Suspense fallback={<LinearProgress aria-label={t('web:loading')} />}>
            {suffix === TABS.igv &&
              (hasPlace(row) ? (
                <GenomeBrowser sample={sample} row={row} />
              ) : (
                <Note>{t('review:kind.noPlace', { finding: formatVariant(row) })}</Note>
              ))}
          </Suspense>
        </>
      )}
    </KeptLoaded>
  );
}

export function VariantScreen(): ReactNode {
  const { t } = useLanguage();
  const found = useRouteSample();
  return found ? <Variant {...found} /> : <LinearProgress aria-label={t('web:loading')} />;
}
