import { Chip } from '@mui/material';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import type { ScreeningRow } from '../../../core/contract/cohort.js';
import type { Sample } from '../../../core/contract/samples.js';
import { formatCell } from '../../../core/format/variant-cell.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { useLanguage } from '../../app/language.js';
import { variantPath } from '../../components/route-objects.js';

/** Filled if the report prints it, and amber if it waits for a person. */
export function FindingLink({
  sample,
  finding,
}: {
  sample: Sample;
  finding: ScreeningRow['findings'][number];
}): ReactNode {
  const { t, language } = useLanguage();
  const cell = (key: string) => formatCell(finding as unknown as VariantRow, key, language);
  const state = finding.in_report
    ? t(finding.withheld ? 'variants:withheld.long' : 'columns:in_report')
    : finding.ai_review
      ? cell('ai_review')
      : t('web:samples.notInReport');
  return (
    <Chip
      clickable
      component={Link}
      to={variantPath(sample, finding.id)}
      label={`${finding.gene ?? ''} ${finding.cdna ?? finding.id} · ${cell(finding.hz ? 'hz' : 'ab')}`}
      title={`${cell(finding.xMD ? 'xMD' : 'clinvar_CLNSIG')}. ${state}`}
      color={finding.in_report ? 'primary' : 'warning'}
      variant={finding.in_report && !finding.withheld ? 'filled' : 'outlined'}
    />
  );
}
