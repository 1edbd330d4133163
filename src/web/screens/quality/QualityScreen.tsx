import { Link } from '@mui/material';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { hotspotLabel } from '../../../core/analysis/hotspots.js';
import type { Qc } from '../../../core/analysis/qc.js';
import type { Sample } from '../../../core/contract/samples.js';
import { wordRole } from '../../../core/format/pedigree-text.js';
import { formatNumber, formatFraction } from '../../../core/format/values.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { samplePath } from '../../components/route-objects.js';
import {
  Loaded,
  Note,
  Pairs,
  Section,
  SectionColumns,
  SmallTable,
  Warnings,
} from '../../components/Section.js';
import { SampleFrame } from '../samples/SampleFrame.js';
import { Families } from './Families.js';
import { Metrics } from './Metrics.js';
import { ReadPlots } from './ReadPlots.js';

type Props = { sample: Sample; qc: Qc };

function Calls({ qc: { vcf_stats: stats, hotspots } }: Props): ReactNode {
  const { t, language } = useLanguage();
  const number = (value: number) => formatNumber(value, language);
  return (
    <Section title={t('web:quality.calls')}>
      <Pairs
        pairs={[
          [t('web:quality.records'), `${number(stats.total_records)} (PASS: ${number(stats.pass_records)})`],
          ['SNP', number(stats.snp)],
          ['SNP Ts/Tv', formatNumber(stats.snp_ts_tv, language, 2)],
          ['INDEL', number(stats.indel)],
          ...Object.entries(stats.callers).map(([caller, count]): [string, string] => [
            caller,
            number(count),
          ]),
        ]}
      />
      {Boolean(hotspots?.length) && (
        <SmallTable
          headings={[
            t('web:quality.hotspot'),
            t('columns:read_depth'),
            t('web:quality.detectionLimit'),
            t('core:field.variants'),
          ]}
          rows={hotspots!.map((hotspot) => [
            hotspotLabel(hotspot),
            number(hotspot.depth),
            formatFraction(hotspot.detection_limit, language),
            hotspot.passed.join(', '),
          ])}
        />
      )}
    </Section>
  );
}

function Identity({ sample, qc }: Props): ReactNode {
  const { t } = useLanguage();
  const family = useCall(api.families.get, { id: sample.id }).data;
  const identity = useCall(api.identity.check, { id: sample.project_id, sample_id: sample.id }).data;
  const isKin = (id?: number) => family?.relatives.some((relative) => relative.id === id);
  const findings =
    identity?.findings.filter(
      ({ kind, sample: one, other }) => kind !== 'related' || !(isKin(one.id) || isKin(other?.id)),
    ) ?? [];
  const relatives = (family?.relatives ?? []).map(({ id, name, ...relative }): [string, ReactNode] => [
    wordRole(relative, t).replace(/^./, (letter) => letter.toUpperCase()),
    <Link component={RouterLink} to={`${samplePath({ ...sample, id })}/quality`}>
      {name}
    </Link>,
  ]);
  return (
    <Section title={t('web:quality.identity')}>
      <Warnings texts={[...(family?.warnings ?? []), ...findings.map(({ detail }) => detail)]} />
      <Pairs
        pairs={[
          [t('core:field.sex'), t(`qc:sex.${qc.sex.declared}`)],
          [t('qc:field.inferred_sex'), t(`qc:sex.${qc.inferred_sex}`)],
          ...relatives,
        ]}
      />
      {identity && (
        <Note>{t('web:identity.pairs', { pairs: identity.pairs, undecided: identity.undecided_pairs })}</Note>
      )}
    </Section>
  );
}

function Quality({ sample }: { sample: Sample }): ReactNode {
  const { t } = useLanguage();
  return (
    <Loaded query={useCall(api.analyses.qc, { id: sample.id }, { isShownInPlace: true })}>
      {(qc) => (
        <SectionColumns
          widths="minmax(0, 3fr) minmax(0, 2fr)"
          columns={[
            <>
              <Metrics sample={sample} qc={qc} />
              {qc.umi && <Families umi={qc.umi} />}
              <SectionColumns
                columns={[<Calls sample={sample} qc={qc} />, <Identity sample={sample} qc={qc} />]}
              />
            </>,
            qc.reads ? <ReadPlots reads={qc.reads} /> : <Note>{t('web:quality.noReads')}</Note>,
          ]}
        />
      )}
    </Loaded>
  );
}

export const QualityScreen = (): ReactNode => (
  <SampleFrame tab="quality">{(sample) => <Quality sample={sample} />}</SampleFrame>
);
