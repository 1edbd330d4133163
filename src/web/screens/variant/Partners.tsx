import { Box, Link } from '@mui/material';
import type { ReactNode } from 'react';
import { Link as RouterLink, useLocation } from 'react-router-dom';
import type { Sample } from '../../../core/contract/samples.js';
import { describePartner, furtherPartners, partnersTitle } from '../../../core/format/partners.js';
import { formatVariant } from '../../../core/format/variant-cell.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { variantPath } from '../../components/route-objects.js';
import { Note, Section } from '../../components/Section.js';

/** The variants that may lie on the gene's other copy. */
export function Partners({ sample, row }: { sample: Sample; row: VariantRow }): ReactNode {
  const { language } = useLanguage();
  const { search } = useLocation();
  const { data } = useCall(api.families.partners, { id: sample.id, variant_id: row.id });
  if (!data?.count) return null;
  return (
    <Section title={partnersTitle(data, language)}>
      {data.results.map((partner) => (
        <Box key={partner.id} sx={{ typography: 'body2' }}>
          <Link component={RouterLink} to={variantPath(sample, partner.id) + search} sx={{ fontWeight: 600 }}>
            {formatVariant(partner)}
          </Link>
          {` · ${describePartner(partner, language)}`}
        </Box>
      ))}
      {data.count > data.results.length && <Note>{furtherPartners(data, language)}</Note>}
    </Section>
  );
}
