import { Box } from '@mui/material';
import type { ReactNode } from 'react';
import { describeCheck } from '../../../core/analysis/describe-qc.js';
import type { Qc, QcCheck } from '../../../core/analysis/qc.js';
import { LIMITS } from '../../../core/contract/limits.js';
import type { Sample } from '../../../core/contract/samples.js';
import { formatPercent } from '../../../core/format/values.js';
import { translate } from '../../../core/i18n/translate.js';
import { useCall, useHints } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { Note, Section, SmallTable, Warnings } from '../../components/Section.js';
import { formatFigure, QC_FIGURES } from '../samples/sample-columns.js';
import { VerdictChip } from '../samples/StatusChips.js';
import { MetricStrip } from './MetricStrip.js';

/** The checks that are named otherwise than the figure which they judge. */
const FIGURE_OF_CHECK: Partial<Record<QcCheck['name'], string>> = {
  percent_no_covered_nucleotides: 'no_covered_nucleotides',
  percent_round_uniformity_cov: 'uniformity_cov',
};
const figureOf = ({ name }: QcCheck) => FIGURE_OF_CHECK[name] ?? name;

const thresholdOf = (check: QcCheck | undefined, format: (limit: number) => string) =>
  check?.limit != null && (
    <Box sx={{ whiteSpace: 'nowrap' }}>{`${check.bound === 'min' ? '≥' : '≤'} ${format(check.limit)}`}</Box>
  );

/** A row for each figure, and one for every other check, so that all that decides the verdict is in the table. */
export function Metrics({ sample, qc }: { sample: Sample; qc: Qc }): ReactNode {
  const { t, language } = useLanguage();
  const hints = useHints();
  const project = useCall(api.samples.list, { project_id: sample.project_id, page_size: LIMITS.pageSize });
  const peers = project.data?.results.filter(({ id, is_control }) => id !== sample.id && !is_control) ?? [];
  const inWords = (check: QcCheck) => translate(language, describeCheck(check, qc, language));

  const figureRows = QC_FIGURES.map((name) => {
    const value = qc[name];
    const stated = qc.checks.find((each) => figureOf(each) === name);
    // The limit on uncovered bases is a share, and the figure a count.
    const scale = name === 'no_covered_nucleotides' ? (qc.target_territory ?? 0) / 100 : 1;
    const check = stated && { ...stated, limit: stated.limit === null ? null : stated.limit * scale };
    const others = peers.flatMap((peer) =>
      peer.qc?.[name] == null ? [] : { name: peer.name, value: peer.qc[name] },
    );
    const label = t(`core:qc.${name}`);
    return [
      <span title={hints[name]}>{label}</span>,
      <b>{formatFigure(name, value, language)}</b>,
      thresholdOf(check, (limit) => formatFigure(name, limit, language)),
      check && <VerdictChip verdict={check.verdict} />,
      value !== null && <MetricStrip value={value} check={check} others={others} label={label} />,
    ];
  });

  const checkRow = (check: QcCheck) => {
    const { name, value, verdict } = check;
    const chip = <VerdictChip verdict={verdict} />;
    if (name !== 'percent_at_min_depth')
      return [t(`web:quality.checkOf.${name}`), null, null, chip, inWords(check)];
    const label = t('web:quality.atMinDepth', { depth: qc.coverage?.min_depth ?? '' });
    return [
      label,
      <b>{formatPercent(value, language)}</b>,
      thresholdOf(check, (limit) => formatPercent(limit, language)),
      chip,
      value !== null && <MetricStrip value={value} check={check} others={[]} label={label} />,
    ];
  };
  const otherChecks = qc.checks.filter((check) => !QC_FIGURES.some((name) => name === figureOf(check)));

  return (
    <Section title={t('web:quality.metrics')}>
      <Warnings texts={qc.checks.filter(({ verdict }) => verdict !== 'pass').map(inWords)} />
      <Box sx={{ '& td:last-child': { width: '38%' } }}>
        <SmallTable
          headings={['metric', 'value', 'threshold', 'check', 'project'].map((name) =>
            t(`web:quality.${name}`),
          )}
          rows={[...figureRows, ...otherChecks.map(checkRow)]}
        />
      </Box>
      {qc.contamination.reason && <Note>{t(`qc:contamination.${qc.contamination.reason}`)}</Note>}
    </Section>
  );
}
