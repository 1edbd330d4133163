// The reasons that people give for a draft's limitations.
import type { Answer } from '../../../core/contract/signing.js';
import { authorOf } from '../../laboratory/accounts/authorship.js';
import { now } from '../../platform/clock.js';
import type { Database } from '../../platform/database/open.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError } from '../../platform/errors.js';
import type { Events } from '../../platform/events.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { basisOf, idOf, type Point } from './point.js';
import type { SavedAnswer } from './reading-tables.js';

export type GivenAnswer = Answer & { point: string };

export function loadAnswers(db: Database, sampleId: number): Promise<SavedAnswer[]> {
  return db
    .selectFrom('point_answers')
    .select(['point', 'basis', 'reason', 'filled_by', 'author', 'created'])
    .where('sample_id', '=', sampleId)
    .orderBy('point_hash')
    .execute();
}

export const isBlank = ({ reason, filled_by }: Answer): boolean => !reason && !filled_by;

/** Ties each answer to what its point says now. `field` is the part of the input that holds them. */
export async function acceptAnswers(
  context: Pick<Context, 'caller' | 'clock' | 'db'>,
  points: Point[],
  given: GivenAnswer[],
  field: string,
): Promise<SavedAnswer[]> {
  const author = await authorOf(context);
  return given.map((answer) => {
    const params = { point: answer.point };
    const point = points.find((each) => idOf(each) === answer.point);
    if (!point) throw fieldError(field, 'signing:answer.noSuchPoint', params);
    if (point.level !== 'limitation') throw fieldError(field, `signing:answer.${point.level}`, params);
    if (answer.filled_by && !point.unassessed) throw fieldError(field, 'signing:answer.notFillable', params);
    return { ...answer, basis: basisOf(point), author, created: now(context) };
  });
}

/** A blank one takes the earlier answer back. */
export async function saveAnswers(db: Database, sample_id: number, answers: SavedAnswer[]): Promise<void> {
  for (const answer of answers) {
    const identity = { sample_id, point_hash: digestOf(answer.point) };
    await db
      .deleteFrom('point_answers')
      .where((eb) => eb.and(identity))
      .execute();
    if (!isBlank(answer))
      await db
        .insertInto('point_answers')
        .values({ ...identity, ...answer })
        .execute();
  }
}

/** What `loadAnswers` would give once these were saved. */
export function withAnswers(saved: SavedAnswer[], added: SavedAnswer[]): SavedAnswer[] {
  const byPoint = new Map([...saved, ...added].map((answer) => [answer.point, answer]));
  return [...byPoint.values()].filter((answer) => !isBlank(answer));
}

/** Leaving a variant out with a comment sets it aside for that reason, and including it withdraws the reason. */
export async function answerByDecision(
  services: Pick<Services, 'db' | 'clock'>,
  { sampleId, variantId, inReport, comment = '', caller }: Events['variantDecided'],
): Promise<void> {
  const isSetAside = inReport === false && comment !== '';
  if (!inReport && !isSetAside) return;
  const { db } = services;
  const answer = {
    point: idOf({ kind: 'variant', subject: variantId }),
    basis: null,
    reason: isSetAside ? comment : '',
    filled_by: '',
    author: await authorOf({ db, caller }),
    created: now(services),
  };
  await saveAnswers(db, sampleId, [answer]);
}

/** The reason for leaving a finding out goes with it. */
export async function moveAnswer(
  { db }: Pick<Services, 'db'>,
  { sampleId, from, to }: Events['findingMoved'],
): Promise<void> {
  const pointOf = (subject: string) => idOf({ kind: 'variant', subject });
  const answer = (await loadAnswers(db, sampleId)).find(({ point }) => point === pointOf(from));
  if (!answer) return;
  await saveAnswers(db, sampleId, [
    { ...answer, reason: '', filled_by: '' },
    { ...answer, point: pointOf(to) },
  ]);
}
