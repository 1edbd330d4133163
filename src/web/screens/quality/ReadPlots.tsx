import { useTheme } from '@mui/material';
import { LineChart } from '@mui/x-charts/LineChart';
import type { ReactNode } from 'react';
import type { ReadProfile } from '../../../core/analysis/qc.js';
import { formatNumber, formatPercent } from '../../../core/format/values.js';
import { useLanguage } from '../../app/language.js';
import { Note, Section } from '../../components/Section.js';

function Plot({
  title,
  note,
  lines,
  first,
}: {
  title: string;
  note: string;
  lines: Record<string, number[]>;
  first: number;
}): ReactNode {
  const { palette } = useTheme().vars!;
  const drawn = Object.entries(lines).filter(([, data]) => data.length > 0);
  const length = Math.max(0, ...drawn.map(([, data]) => data.length));
  if (length === 0) return null;
  return (
    <Section title={title} action={<Note>{note}</Note>}>
      <LineChart
        height={150}
        skipAnimation={true}
        hideLegend={drawn.length < 2}
        margin={{ left: 0, top: 6, bottom: 0, right: 16 }}
        colors={[palette.primary.main, palette.warning.main]}
        xAxis={[{ data: Array.from({ length }, (_, at) => at + first), min: first, max: length - 1 + first }]}
        yAxis={[{ min: 0 }]}
        series={drawn.map(([label, data]) => ({ label, data, showMark: false }))}
      />
    </Section>
  );
}

export function ReadPlots({ reads }: { reads: ReadProfile }): ReactNode {
  const { t, language } = useLanguage();
  return (
    <>
      <Plot
        title={t('web:quality.cycles')}
        note={`Q30: ${formatPercent(reads.percent_q30, language)}`}
        lines={reads.cycle_quality}
        first={1}
      />
      <Plot
        title={t('web:quality.insert')}
        note={t('web:quality.median', { value: formatNumber(reads.median_insert_size, language) })}
        lines={{ [t('web:quality.pairs')]: reads.insert_size_histogram }}
        first={0}
      />
      <Plot
        title={t('web:quality.gc')}
        note={`GC: ${formatPercent(reads.percent_gc, language)}`}
        lines={{ '%': reads.gc_histogram }}
        first={0}
      />
    </>
  );
}
