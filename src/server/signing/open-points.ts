import { POINT_LEVELS } from '../../core/contract/signing.js';
import type { Context } from '../http/handler.js';
import { gatherFacts, type ReportContent, type ReportFacts } from '../reports/content.js';
import type { SampleRow } from '../samples/access.js';
import { controlPoints } from './control-points.js';
import { coveragePoints } from './coverage-points.js';
import { findingPoints, statusPoints } from './finding-points.js';
import { identityPoints } from './identity-points.js';
import type { Point } from './point.js';
import { alertPoints, knownFaultPoints, qualityPoints, resultPoints } from './result-points.js';
import { sourcePoints, unreviewedPoints } from './unreviewed-points.js';

/** Every point of a draft, for every status, answered or not. A new kind of doubt is one more line here. */
async function pointsOf(context: Context, facts: ReportFacts): Promise<Point[]> {
  const points = [
    ...(await resultPoints(context, facts)),
    ...(await controlPoints(context.db, facts.sample)),
    ...findingPoints(facts),
    ...statusPoints(facts),
    ...qualityPoints(facts),
    ...(await identityPoints(context, facts)),
    ...(await unreviewedPoints(context, facts)),
    ...(await sourcePoints(context, facts)),
    ...knownFaultPoints(facts),
    ...coveragePoints(facts),
    ...(await alertPoints(context, facts)),
  ];
  return points.sort((a, b) => POINT_LEVELS.indexOf(a.level) - POINT_LEVELS.indexOf(b.level));
}

/** A draft's content. Signing sets `signing`. */
export async function gatherReport(context: Context, sample: SampleRow): Promise<ReportContent> {
  const facts = await gatherFacts(context, sample);
  return { ...facts, points: await pointsOf(context, facts), signing: null };
}
