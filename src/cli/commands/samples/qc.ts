import { describeCheck } from '../../../core/analysis/describe-qc.js';
import { umiFigures } from '../../../core/analysis/describe-umi.js';
import { describeLimit, hotspotLabel } from '../../../core/analysis/hotspots.js';
import { qcSummarySchema, type Qc } from '../../../core/analysis/qc.js';
import { translate } from '../../../core/i18n/translate.js';
import { sampleOf } from '../../find.js';
import { fields, type Field } from '../../output/fields.js';
import { printRecord } from '../../output/table.js';
import { COLUMNS, ONE_SAMPLE, verb, type OneSample } from '../../verb.js';

const WORDS = { verdict: 'qc:verdict.', inferred_sex: 'qc:sex.' } as const;
const SHOWN = qcSummarySchema.keyof().exclude(['is_empty']).options;

export const qc = verb<OneSample>([...ONE_SAMPLE, COLUMNS], async (connected, given) => {
  const { t, language } = connected;
  const quality = await connected.api.analyses.qc({ id: (await sampleOf(connected, given)).id });
  const figures = SHOWN.map((key): Field<Qc> => ({
    key,
    label: t(`qc:field.${key}`),
    words: WORDS[key as keyof typeof WORDS],
  }));
  const families = umiFigures(quality, language).map(({ key, label, value, text }) => ({
    key,
    label,
    value: () => value,
    text: () => text,
  }));
  const limits = (quality.hotspots ?? []).map((hotspot) => ({
    key: `detection_limit:${hotspotLabel(hotspot)}`,
    label: describeLimit(hotspot, language).label,
    value: () => hotspot.detection_limit,
    text: () => describeLimit(hotspot, language).text,
  }));
  printRecord(connected, quality, [...fields(connected, figures), ...families, ...limits]);
  for (const check of quality.checks.filter(({ verdict }) => verdict !== 'pass'))
    connected.say(
      `${t(`qc:verdict.${check.verdict}`)}: ${translate(language, describeCheck(check, quality, language))}`,
    );
});
