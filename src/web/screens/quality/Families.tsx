import { useTheme } from '@mui/material';
import { BarChart } from '@mui/x-charts/BarChart';
import type { ReactNode } from 'react';
import { umiFigures } from '../../../core/analysis/describe-umi.js';
import { LARGEST_FAMILY_SHOWN, type UmiQc } from '../../../core/analysis/qc.js';
import { useLanguage } from '../../app/language.js';
import { SectionColumns, Section, Pairs } from '../../components/Section.js';

export function Families({ umi }: { umi: UmiQc }): ReactNode {
  const { t, language } = useLanguage();
  const { palette } = useTheme().vars!;
  const molecules = umi.family_size_histogram.slice(1);
  const sizes = molecules.map((_, at) => `${at + 1}${at + 1 === LARGEST_FAMILY_SHOWN ? '+' : ''}`);
  return (
    <SectionColumns
      columns={[
        <Section title={t('umi:qc.title')}>
          <Pairs pairs={umiFigures({ umi }, language).map(({ label, text }) => [label, text])} />
        </Section>,
        <Section title={t('umi:qc.sizes')}>
          <BarChart
            height={190}
            skipAnimation={true}
            hideLegend={true}
            margin={{ left: 0, top: 6, bottom: 0, right: 16 }}
            colors={[palette.primary.main]}
            xAxis={[{ data: sizes }]}
            yAxis={[{ width: 60 }]}
            series={[{ label: t('umi:qc.molecules'), data: molecules }]}
          />
        </Section>,
      ]}
    />
  );
}
