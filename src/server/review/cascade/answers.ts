// Whether a sample has variants that are known from elsewhere.
import { type cascade, ANSWER_GROUNDS, type VariantAnswer } from '../../../core/contract/cascade.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { VaryaError } from '../../../core/errors.js';
import { REPEAT } from '../../../core/findings/repeat.js';
import { formatDate } from '../../../core/format/values.js';
import { formatVariant } from '../../../core/format/variant-cell.js';
import { type Message, translate } from '../../../core/i18n/translate.js';
import { asEvent } from '../../../genomics/comparison/large-events.js';
import { type SampleRow, requireSample } from '../../laboratory/access/samples.js';
import { familialVariantsOf } from '../../laboratory/samples/pedigree.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import { withSampleAnnotator } from '../../results/genes/annotators.js';
import { type AnalysedSample, resultOf, readsRemovedOf } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { refutedKeys } from '../decisions/refuted.js';
import type { Reading } from './calls.js';
import { readEvent, readRepeat } from './large-events.js';
import { type Asked, type Question, readQuestion } from './question.js';
import { smallVariantReader } from './small-variants.js';

function answerOf(
  asked: string,
  allele: Asked | undefined,
  reading: Reading,
  problem?: Message,
): VariantAnswer {
  const { ground, call } = reading;
  const state = ANSWER_GROUNDS[ground];
  return {
    asked,
    key: allele?.id ?? null,
    name: allele?.name ?? null,
    gene: allele?.gene ?? null,
    state,
    ground,
    call: call ? { id: call.id, name: formatVariant(call) } : null,
    zygosity: (state === 'present' && reading.zygosity) || null,
    allele_depth: reading.allele_depth ?? null,
    read_depth: reading.read_depth ?? null,
    limit: reading.limit ?? null,
    problem: problem ? { en: translate('en', problem), ru: translate('ru', problem) } : null,
  };
}

/** A name that can mean several alleles is absent only if all of them are. */
const STATES_BY_WEIGHT = ['present', 'not_assessable', 'absent'];

export async function questionsOf(
  context: Pick<VariantReader, 'config' | 'db' | 'storage'>,
  sample: SampleRow,
  texts: string[],
): Promise<Question[]> {
  try {
    return await withSampleAnnotator(context, sample, (annotator) =>
      Promise.all(texts.map((text) => readQuestion(text, annotator, context.config.home))),
    );
  } catch (error) {
    // The reference has been taken away.
    if (!(error instanceof VaryaError)) throw error;
    return texts.map(() => ({ ground: 'not_understood', problem: { key: error.key, params: error.params } }));
  }
}

async function readerOf(context: VariantReader, result: AnalysedSample, alleles: Asked[]) {
  const readSmall = await smallVariantReader(
    context,
    result,
    alleles.filter((allele) => !asEvent(allele)),
  );
  const refuted = await refutedKeys(context.db, result);
  return async (allele: Asked, isOfProtein: boolean): Promise<Reading> => {
    const event = asEvent(allele);
    const reading = await (allele.kind === REPEAT.name
      ? readRepeat(context, result, allele)
      : event
        ? readEvent(context, result, allele, event)
        : readSmall(allele, isOfProtein));
    const isRefuted =
      ANSWER_GROUNDS[reading.ground] === 'present' && refuted.includes(reading.call?.id ?? '');
    return isRefuted ? { ...reading, ground: 'refuted' } : reading;
  };
}

/** One for each text, in order: by default for the familial variants of the sample's referral. */
export async function variantAnswers(
  context: VariantReader,
  sample: SampleRow,
  texts = familialVariantsOf(sample),
): Promise<VariantAnswer[]> {
  if (texts.length === 0) return [];
  const result = await resultOf(context, sample);
  const questions = await questionsOf(context, sample, texts);
  const alleles = questions.flatMap((question) => ('alleles' in question ? question.alleles : []));
  const read = result && alleles.length > 0 ? await readerOf(context, result, alleles) : undefined;
  const removed = result && readsRemovedOf(result);
  const removal: Message | undefined = removed
    ? { key: 'disk:removed.when', params: { date: formatDate(removed) } }
    : undefined;
  const answers: VariantAnswer[] = [];
  for (const [at, question] of questions.entries()) {
    const asked = texts[at]!;
    if ('ground' in question) {
      answers.push(answerOf(asked, undefined, question, question.problem));
      continue;
    }
    const each: VariantAnswer[] = [];
    for (const allele of question.alleles) {
      const reading = (await read?.(allele, question.isOfProtein)) ?? { ground: 'not_analysed' };
      each.push(answerOf(asked, allele, reading, reading.ground === 'reads_removed' ? removal : undefined));
    }
    answers.push(
      each.sort((a, b) => STATES_BY_WEIGHT.indexOf(a.state) - STATES_BY_WEIGHT.indexOf(b.state))[0]!,
    );
  }
  return answers;
}

export async function askSample(
  context: VariantReader,
  { id, variant }: ParsedInputOf<typeof cascade.ask>,
): Promise<ReplyOf<typeof cascade.ask>> {
  const results = await variantAnswers(
    context,
    await requireSample(context, id),
    variant ? [variant] : undefined,
  );
  return { count: results.length, results };
}
