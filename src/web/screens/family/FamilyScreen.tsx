import Link from '@mui/material/Link';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { Sample } from '../../../core/contract/samples.js';
import { wordMembers } from '../../../core/format/pedigree-text.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { Loaded, Note, Section, SectionColumns, SmallTable, Warnings } from '../../components/Section.js';
import { samplePath } from '../../components/route-objects.js';
import { SampleFrame } from '../samples/SampleFrame.js';
import { FamilialVariants } from './FamilialVariants.js';
import { Pedigree } from './Pedigree.js';

function Relatives({ sample }: { sample: Sample }): ReactNode {
  const { t } = useLanguage();
  const query = useCall(api.families.get, { id: sample.id }, { isShownInPlace: true });
  return (
    <Section title={t('family:pedigree')}>
      <Loaded query={query}>
        {(family) => (
          <>
            <Warnings texts={family.warnings} />
            {family.relatives.length === 0 ? (
              <Note>{t('family:noRelatives')}</Note>
            ) : (
              <>
                <Pedigree family={family} />
                <SmallTable
                  headings={['label', 'name', 'role', 'status'].map((name) => t(`family:column.${name}`))}
                  rows={wordMembers(family, t).map(({ id, label, name, role, status, genotype }) => [
                    label,
                    <Link component={RouterLink} to={`${samplePath({ ...sample, id })}/family`}>
                      {name}
                    </Link>,
                    role,
                    [status, genotype].filter(Boolean).join(', '),
                  ])}
                />
              </>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function FamilyScreen(): ReactNode {
  return (
    <SampleFrame tab="family" needsNoResult>
      {(sample) => (
        <SectionColumns
          columns={[<Relatives sample={sample} />, <FamilialVariants key={sample.id} sample={sample} />]}
        />
      )}
    </SampleFrame>
  );
}
