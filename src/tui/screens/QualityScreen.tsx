import type { ReactNode } from 'react';
import { describeCheck } from '../../core/analysis/describe-qc.js';
import { umiFigures } from '../../core/analysis/describe-umi.js';
import { describeLimit } from '../../core/analysis/hotspots.js';
import { qcSummarySchema, type Qc, type QcCheck } from '../../core/analysis/qc.js';
import type { Sample } from '../../core/contract/samples.js';
import { formatNumber } from '../../core/format/values.js';
import { translate } from '../../core/i18n/translate.js';
import { sampleBindings } from '../actions/sample.js';
import type { TableRow } from '../components/PlainTable.js';
import { TextScreen } from '../components/TextScreen.js';
import { useBodySize, useEnvironment, type Environment } from '../environment.js';
import { bar, fit, heading, VERDICT_STYLES, wrap, type Line } from '../text.js';
import { useLoad } from '../use-load.js';

const FIGURES = qcSummarySchema.keyof().exclude(['inferred_sex', 'is_empty', 'verdict']).options;
const HALF_BAR = 6;
/** Room for a genome's count of bases or a limit with its depth, and for the table's padding. */
const VALUE_WIDTH = 24;

/** The limit is always the mark in the middle. */
function gauge({ value, limit }: QcCheck): string {
  if (value === null || !limit) return ' '.repeat(2 * HALF_BAR + 1);
  return `${bar(value / limit, HALF_BAR)}|${bar(value / limit - 1, HALF_BAR)}`;
}

function qualityLines({ t, language }: Environment, qc: Qc, width: number): Line[] {
  const checks = qc.checks.flatMap((check) => {
    const { sign, color } = VERDICT_STYLES[check.verdict];
    const lead = ` ${sign} ${gauge(check)} `;
    return wrap(translate(language, describeCheck(check, qc, language)), width - lead.length).map(
      (text, at): Line => [{ text: at === 0 ? lead : ' '.repeat(lead.length), color }, text],
    );
  });
  return [
    heading(
      qc.verdict ? `${t('qc:field.verdict')}: ${t(`qc:verdict.${qc.verdict}`)}` : t('tui:quality.notJudged'),
    ),
    ...checks,
    [],
  ];
}

function figureRows({ t, language }: Environment, qc: Qc, width: number): TableRow[] {
  const row = (label: string, value: string) => ({
    [t('tui:quality.figure')]: fit(label, width - VALUE_WIDTH).trimEnd(),
    [t('tui:quality.value')]: value,
  });
  return [
    ...FIGURES.map((key) =>
      row(t(`qc:field.${key}`), formatNumber(qc[key], language, Number.isInteger(qc[key]) ? 0 : 2)),
    ),
    row(t('qc:field.inferred_sex'), t(`qc:sex.${qc.inferred_sex}`)),
    ...[...umiFigures(qc, language), ...(qc.hotspots ?? []).map((each) => describeLimit(each, language))].map(
      ({ label, text }) => row(label, text),
    ),
  ];
}

export function QualityScreen({ sample }: { sample: Sample }): ReactNode {
  const environment = useEnvironment();
  const { width } = useBodySize();
  const { data, error } = useLoad((signal) =>
    environment.client.api.analyses.qc({ id: sample.id }, { signal }),
  );
  return (
    <TextScreen
      lines={data && qualityLines(environment, data, width)}
      table={data && figureRows(environment, data, width)}
      error={error}
      bindings={sampleBindings(environment, sample)}
    />
  );
}
