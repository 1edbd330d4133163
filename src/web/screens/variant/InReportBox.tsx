import WithheldIcon from '@mui/icons-material/VisibilityOffOutlined';
import { Checkbox, type CheckboxProps } from '@mui/material';
import type { ReactNode } from 'react';
import { useParams } from 'react-router-dom';
import type { VariantRow } from '../../../core/variants/variant.js';
import { t } from '../../app/language.js';
import { useUnsavedTick } from '../variants/in-report.js';

/** A tick says that the report prints it, so a withheld secondary finding has another sign. */
export function InReportBox({ row, ...props }: { row: VariantRow } & CheckboxProps): ReactNode {
  const unsaved = useUnsavedTick(Number(useParams().sampleId), row);
  return (
    <Checkbox
      {...props}
      size="small"
      checked={unsaved ?? row.in_report === true}
      checkedIcon={row.withheld ? <WithheldIcon color="warning" /> : undefined}
      title={row.withheld ? t('variants:withheld.long') : undefined}
    />
  );
}
