import type { DraftCheck, DraftPoint } from '../../core/contract/signing.js';
import { plainText } from '../../core/format/plain-text.js';
import {
  changesHeading,
  describeAnswer,
  describeChanges,
  describeFinding,
  describeFitting,
  describeSigning,
  stateOf,
} from '../../core/format/signing.js';
import type { Translate } from '../../core/i18n/translate.js';

const indented = (text: string, depth = 1) =>
  text.split('\n').map((line) => '  '.repeat(depth) + plainText(line));

function pointLines(point: DraftPoint, t: Translate): string[] {
  const next = point.is_open ? point.remedy : describeAnswer(point, t);
  return [
    ...indented(`${t(`signing:state.${stateOf(point)}`)} [${point.id}]`),
    ...indented(point.text, 2),
    ...(next ? indented(next, 2) : []),
  ];
}

/** A draft as its signer must see it. */
export function draftCheckLines(check: DraftCheck, t: Translate): string[] {
  const section = (name: string, lines: string[]) =>
    lines.length > 0 ? [`${t(`signing:heading.${name}`)}:`, ...lines] : [];
  const findings = check.findings.flatMap((finding) => [
    ...indented(describeFinding(finding)),
    ...finding.texts.flatMap((text) => indented(text, 2)),
  ]);
  const isClear = check.points.every(({ is_open }) => !is_open);
  return [
    plainText(check.patient),
    ...indented(check.referral.join(' · ')),
    ...check.notices.flatMap((notice) => indented(notice, 0)),
    ...section(
      changesHeading(check),
      describeChanges(check).flatMap((change) => indented(change)),
    ),
    ...section('findings', findings.length > 0 ? findings : indented(t('signing:noFindings'))),
    ...section('conclusion', indented(check.conclusion || t('signing:noConclusion'))),
    ...section(
      'points',
      check.points.flatMap((point) => pointLines(point, t)),
    ),
    ...(isClear ? [t('signing:noPoints')] : []),
    ...[describeFitting(check, t), ...describeSigning(check, t)].filter(Boolean).map(plainText),
  ];
}
