import type { ReactNode } from 'react';
import { columnsOfMeasure } from '../../../core/findings/registry.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { useLanguage } from '../../app/language.js';
import { Section } from '../../components/Section.js';
import { Facts } from './Facts.js';

/** All that is known of a finding that has no place, such as a burden. */
export function Measurement({ row }: { row: VariantRow }): ReactNode {
  const { t } = useLanguage();
  return (
    <Section title={t('biomarkers:detail')}>
      <Facts row={row} keys={[]} optional={columnsOfMeasure(row)} />
    </Section>
  );
}
