import type { ReactNode } from 'react';
import type { Sample } from '../../../core/contract/samples.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { Section } from '../../components/Section.js';
import { Pedigree } from '../family/Pedigree.js';

/** The pedigree, with each person's genotype at the variant. */
export function Segregation({ sample, row }: { sample: Sample; row: VariantRow }): ReactNode {
  const { t } = useLanguage();
  const { data } = useCall(api.families.get, { id: sample.id, variant_id: row.id });
  if (!data?.relatives.length) return null;
  return (
    <Section title={t('family:inFamily')}>
      <Pedigree family={data} />
    </Section>
  );
}
