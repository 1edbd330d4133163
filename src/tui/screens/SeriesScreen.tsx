import { useState, type ReactNode } from 'react';
import type { Sample } from '../../core/contract/samples.js';
import type { Series, SeriesVariant } from '../../core/contract/series.js';
import { describePoint, seriesHeading, seriesNotes } from '../../core/format/series.js';
import { awaitSeries } from '../../core/sdk/series.js';
import { sampleBindings } from '../actions/sample.js';
import { ListScreen, useSearch } from '../components/ListScreen.js';
import { useEnvironment } from '../environment.js';

/** A row for each variant and a column for each of the patient's samples. */
export function SeriesScreen({ sample }: { sample: Sample }): ReactNode {
  const environment = useEnvironment();
  const { client, t, language } = environment;
  const query = useSearch();
  const [series, setSeries] = useState<Series>();
  const notes = series ? seriesNotes(series, t) : [];
  return (
    <ListScreen<SeriesVariant>
      query={query}
      empty={notes.join(' ')}
      fetchPage={async ({ page, page_size }, signal) => {
        const loaded = await awaitSeries(client.api, sample.id, signal);
        setSeries(loaded);
        const found = loaded.variants.filter(({ name }) =>
          name.toLowerCase().includes(query.text.toLowerCase()),
        );
        return { count: found.length, results: found.slice((page - 1) * page_size, page * page_size) };
      }}
      columns={[
        { label: t('series:variant'), text: ({ name }) => name, maxWidth: 34 },
        ...(series?.samples ?? []).map((each, at) => ({
          label: seriesHeading(each),
          text: ({ points, reported_in }: SeriesVariant) =>
            points[at]
              ? describePoint(points[at], language, { isBrief: true }) +
                (reported_in.includes(each.id) ? ' *' : '')
              : '',
        })),
      ]}
      footnote={() => [t('series:briefLegend'), ...notes].join('. ')}
      bindings={() => sampleBindings(environment, sample)}
    />
  );
}
