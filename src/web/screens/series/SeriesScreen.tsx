import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { Sample } from '../../../core/contract/samples.js';
import { isCounting, type Series } from '../../../core/contract/series.js';
import { describePoint, seriesHeading, seriesNotes } from '../../../core/format/series.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { variantPath } from '../../components/route-objects.js';
import { Loaded, Section, SmallTable } from '../../components/Section.js';
import { SampleFrame } from '../samples/SampleFrame.js';
import { SeriesPlot } from './SeriesPlot.js';

const COUNTING_POLL_MS = 1000;

function SeriesTable({ sample, series }: { sample: Sample; series: Series }): ReactNode {
  const { t, language } = useLanguage();
  const rows = series.variants.map(({ id, name, points, reported_in }) => [
    name,
    ...points.map((point) => {
      const isReported = reported_in.includes(point.sample_id);
      const text = [describePoint(point, language), isReported && t('series:inReport')]
        .filter(Boolean)
        .join(', ');
      return point.is_called || isReported ? (
        <Link component={RouterLink} to={variantPath({ ...sample, id: point.sample_id }, id)}>
          {text}
        </Link>
      ) : (
        text
      );
    }),
  ]);
  const headings = series.samples.map((each) =>
    [seriesHeading(each), each.material].filter(Boolean).join(', '),
  );
  return (
    <Box sx={{ overflowX: 'auto' }} tabIndex={0} role="group" aria-label={t('series:title')}>
      <SmallTable headings={[t('series:variant'), ...headings]} rows={rows} />
    </Box>
  );
}

function OverTime({ sample }: { sample: Sample }): ReactNode {
  const { t } = useLanguage();
  const query = useQuery({
    queryKey: ['series', sample.id, sample.result?.uuid],
    queryFn: ({ signal }) => api.series.get({ id: sample.id }, { signal }),
    refetchInterval: ({ state }) => (state.data && isCounting(state.data) ? COUNTING_POLL_MS : false),
  });
  return (
    <Loaded query={query}>
      {(series) => (
        <>
          {seriesNotes(series, t).map((text) => (
            <Alert key={text} severity="info">
              {text}
            </Alert>
          ))}
          {series.variants.length > 0 && (
            <Section title={t('series:plot')}>
              {series.samples.length > 1 && <SeriesPlot series={series} />}
              <SeriesTable sample={sample} series={series} />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}

export function SeriesScreen(): ReactNode {
  return <SampleFrame tab="series">{(sample) => <OverTime sample={sample} />}</SampleFrame>;
}
