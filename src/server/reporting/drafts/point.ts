import type { DraftPoint, Outcome, PointLevel } from '../../../core/contract/signing.js';
import { translate, translator, type Language, type Message } from '../../../core/i18n/translate.js';
import { digestOf } from '../../platform/digest.js';
import type { SavedAnswer } from './reading-tables.js';

/** One thing that the signer must know, answer for or mend. Its remedy is the text `signing:remedy.<kind>`. */
export interface Point {
  kind: string;
  /** Tells apart the points of one kind. */
  subject?: string;
  level: PointLevel;
  text: Message;
  /** What the report says of it, where that is not `text`. Null is nothing. A contradiction is never printed. */
  printed?: Message | null;
  /** The place that the reads missed, for the result's own sentence. Another method can fill it. */
  unassessed?: Message;
  /** Whether the result is worded as limited by it. By default a limitation does that, and a note does not. */
  qualifies?: boolean;
  variantId?: string;
  /** The statuses that it bears on. By default all but `error`, which claims nothing. */
  statuses?: readonly Outcome[];
}

export const EVERY_STATUS = ['positive', 'vus', 'negative', 'error'] as const;

export const idOf = ({ kind, subject }: Pick<Point, 'kind' | 'subject'>): string =>
  subject === undefined ? kind : `${kind}:${subject}`;

export const subjectOf = (pointId: string): string => pointId.slice(pointId.indexOf(':') + 1);

export const basisOf = ({ text }: Point): string => digestOf(text);

export function answerTo(point: Point, answers: SavedAnswer[]): SavedAnswer | undefined {
  if (point.level !== 'limitation') return undefined;
  const answer = answers.find((each) => each.point === idOf(point));
  return answer && (answer.basis === null || answer.basis === basisOf(point)) ? answer : undefined;
}

export const isOpen = (point: Point, answers: SavedAnswer[]): boolean =>
  point.level !== 'note' && !answerTo(point, answers);

export function bearsOn({ statuses }: Point, status: Outcome | undefined): boolean {
  if (status === undefined) return true;
  return statuses ? statuses.includes(status) : status !== 'error';
}

export function pointView(point: Point, answers: SavedAnswer[], language: Language): DraftPoint {
  const answer = answerTo(point, answers);
  return {
    id: idOf(point),
    kind: point.kind,
    level: point.level,
    text: translate(language, point.text),
    remedy: point.level === 'note' ? null : translator(language)(`signing:remedy.${point.kind}`),
    is_open: isOpen(point, answers),
    can_be_filled: point.level === 'limitation' && point.unassessed !== undefined,
    variant_id: point.variantId ?? null,
    answer: answer
      ? { reason: answer.reason, filled_by: answer.filled_by, author: answer.author, created: answer.created }
      : null,
  };
}
