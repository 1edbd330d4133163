import { FAULT_REMEDIES, type Sample } from '../contract/samples.js';
import type { Translate } from '../i18n/translate.js';

/** What a sample's owner should do about its result, if anything. A newer one that waits counts in its place. */
export function knownFaultsAdvice({ result, waiting_result }: Sample, t: Translate): string | undefined {
  const faults = (waiting_result ?? result)?.known_faults ?? [];
  if (faults.length === 0) return undefined;
  const remedy = FAULT_REMEDIES.find((each) => faults.some((fault) => fault.remedy === each));
  return t(`faults:advice.${remedy}`, { faults: faults.map(({ text }) => text).join('; ') });
}
