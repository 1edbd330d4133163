import { Box, Link } from '@mui/material';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { ClusterTable } from '../../../core/contract/cohort.js';
import { formatCell, UNKNOWN_VALUE } from '../../../core/format/variant-cell.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { useLanguage } from '../../app/language.js';
import { Tree } from './Tree.js';

const STEP = 38;
const DESCRIBED = ['protein', 'func', 'clinvar_CLNSIG'];

/** Plain cells styled from here, since there may be tens of thousands. */
const LOOK = {
  borderSpacing: 0,
  fontSize: 13,
  whiteSpace: 'nowrap',
  '& th, & td': {
    p: 0,
    borderBottom: 1,
    borderColor: 'divider',
    fontWeight: 400,
    bgcolor: 'background.paper',
  },
  '& thead': { position: 'sticky', top: 0, zIndex: 2 },
  '& .text': {
    px: 1,
    textAlign: 'left',
    verticalAlign: 'bottom',
    maxWidth: 280,
    overflow: 'hidden',
    textOverflow: 'ellipsis',
    lineHeight: '24px',
  },
  '& th.text:first-of-type': { position: 'sticky', left: 0, zIndex: 1 },
  '& .sample': { minWidth: STEP, width: STEP, verticalAlign: 'bottom', py: 0.5 },
  '& .sample a': {
    writingMode: 'vertical-rl',
    rotate: '180deg',
    maxHeight: 150,
    overflow: 'hidden',
    textOverflow: 'ellipsis',
    lineHeight: `${STEP}px`,
    display: 'block',
  },
  '& td a': {
    display: 'block',
    m: '1px',
    fontSize: 12,
    lineHeight: '22px',
    textAlign: 'center',
    textDecoration: 'none',
    borderRadius: '2px',
  },
  '& .copies1': { bgcolor: '#a9cdf0', color: '#0b2942' },
  '& .copies2': { bgcolor: '#14569c', color: '#fff' },
};

/** A tumour's cell, which is too narrow for decimals. */
function percentOf(fraction: number | null | undefined): string {
  if (fraction == null) return UNKNOWN_VALUE;
  return fraction < 0.01 ? '<1%' : `${Math.round(fraction * 100)}%`;
}

export function HeatMap({
  table: { samples, variants, tree },
  projectId,
}: {
  table: ClusterTable;
  projectId: number;
}): ReactNode {
  const { t, language } = useLanguage();
  const base = `/projects/${projectId}/samples`;
  return (
    <Box
      sx={{
        flex: 1,
        minHeight: 220,
        overflow: 'auto',
        border: 1,
        borderColor: 'divider',
        borderRadius: 1,
        bgcolor: 'background.paper',
      }}
    >
      <Box component="table" aria-label={t('web:cluster.title')} sx={LOOK}>
        <thead>
          <tr>
            <th className="text" rowSpan={2} scope="col">
              {t('web:variant')}
            </th>
            <td colSpan={samples.length}>
              <Tree tree={tree} leaves={samples.length} step={STEP} label={t('web:cluster.tree')} />
            </td>
            {DESCRIBED.map((key) => (
              <th key={key} className="text" rowSpan={2} scope="col">
                {t(`columns:${key}`)}
              </th>
            ))}
          </tr>
          <tr>
            {samples.map(({ id, name }) => (
              <th key={id} className="sample" scope="col">
                <Link component={RouterLink} to={`${base}/${id}/variants`} title={name}>
                  {name}
                </Link>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {variants.map((variant) => (
            <tr key={variant.id}>
              <th className="text" scope="row" title={variant.id}>
                {variant.cdna ? `${variant.gene} ${variant.cdna}` : variant.id}
              </th>
              {samples.map(({ id, name, type_vc }, at) => (
                <td key={id}>
                  {Boolean(variant.copies[at]) && (
                    <RouterLink
                      className={`copies${variant.copies[at]}`}
                      title={name}
                      to={`${base}/table-mode/${id}/${encodeURIComponent(variant.id)}`}
                    >
                      {type_vc === 'somat' ? percentOf(variant.fractions[at]) : variant.copies[at]}
                    </RouterLink>
                  )}
                </td>
              ))}
              {DESCRIBED.map((key) => (
                <td key={key} className="text">
                  {formatCell(variant as unknown as VariantRow, key, language)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Box>
    </Box>
  );
}
