// What an earlier report of the patient had, and this one must not pass over.
import type { ReportFacts } from '../drafts/content.js';
import { followedVariants } from '../drafts/followed.js';
import type { Point } from '../drafts/point.js';

export function seriesPoints(report: ReportFacts): Point[] {
  return followedVariants(report).flatMap(({ variant, point }): Point[] => {
    if (point.state === 'not_detected') return [];
    const params = { variant: variant.name, reads: point.allele_depth ?? 0, depth: point.read_depth ?? 0 };
    const isDetected = point.state === 'detected';
    return [
      {
        kind: isDetected ? 'residual' : 'not_followed',
        subject: variant.id,
        level: 'limitation',
        text: { key: `series:point.${point.state}`, params },
        // Under any other status the result itself says so.
        statuses: isDetected ? ['negative'] : undefined,
      },
    ];
  });
}
