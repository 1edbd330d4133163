import type { ReactNode } from 'react';
import { describeCheck } from '../../core/analysis/describe-qc.js';
import { qcSummarySchema, type Qc, type QcCheck } from '../../core/analysis/qc.js';
import type { Sample } from '../../core/contract/samples.js';
import { formatNumber } from '../../core/format/values.js';
import { translate } from '../../core/i18n/translate.js';
import { sampleBindings } from '../actions/sample.js';
import { TextScreen } from '../components/TextScreen.js';
import { useBodySize, useEnvironment, type Environment } from '../environment.js';
import { bar, heading, labelled, VERDICT_STYLES, wrap, type Line } from '../text.js';
import { useLoad } from '../use-load.js';

const FIGURES = qcSummarySchema.keyof().exclude(['inferred_sex', 'is_empty', 'verdict']).options;
const HALF_BAR = 6;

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
  const figures = FIGURES.map((key): [string, string] => [
    t(`qc:field.${key}`),
    formatNumber(qc[key], language, Number.isInteger(qc[key]) ? 0 : 2),
  ]);
  return [
    heading(
      qc.verdict ? `${t('qc:field.verdict')}: ${t(`qc:verdict.${qc.verdict}`)}` : t('tui:quality.notJudged'),
    ),
    ...checks,
    [],
    ...labelled([...figures, [t('qc:field.inferred_sex'), t(`qc:sex.${qc.inferred_sex}`)]], width),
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
      error={error}
      bindings={sampleBindings(environment, sample)}
    />
  );
}
