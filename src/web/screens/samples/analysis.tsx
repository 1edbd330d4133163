import { Checkbox, FormControlLabel } from '@mui/material';
import type { billing } from '../../../core/contract/billing.js';
import type { InputOf } from '../../../core/contract/endpoint.js';
import type { Sample } from '../../../core/contract/samples.js';
import { InputError } from '../../../core/errors.js';
import { formatBytes, formatRoubles } from '../../../core/format/values.js';
import { uniqueKey } from '../../../core/sdk/unique-key.js';
import { change } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import { tellOutcome } from '../../components/bulk-work.js';
import { Pairs, SmallTable } from '../../components/Section.js';

/** Each has its own "don't ask again". */
export const PRICE_QUESTIONS = ['create', 'reanalyze', 'upload'] as const;
type Question = (typeof PRICE_QUESTIONS)[number];

export const noAskKey = (question: Question): string =>
  `varya.noAsk.${question}.${client.session.current?.user_uuid}`;

/** The price that the person has agreed to; undefined if they declined. `names` are those of the quote's items. */
export async function agreeToPrice(
  question: Question,
  request: InputOf<typeof billing.quote>,
  names: string[],
): Promise<number | undefined> {
  const { items, total, balance, is_enough } = await api.billing.quote(request);
  const money = (roubles: number) => formatRoubles(roubles, client.language);
  if (!is_enough)
    throw new InputError('core:billing.notEnough', { cost: money(total), balance: money(balance) });
  const costsSomething = total > 0 || items.some(({ uses_package }) => uses_package);
  if (!costsSomething || localStorage.getItem(noAskKey(question))) return total;

  let asksAgain = true;
  const rows = items.map((item, at) => [
    names[at],
    formatBytes(item.size, client.language),
    money(item.base_price),
    `${item.discount}%`,
    item.detail ?? (item.uses_package ? t('web:price.fromPackage') : money(item.price)),
  ]);
  const details = (
    <>
      <SmallTable
        headings={[
          t('core:field.sample'),
          t('core:field.size'),
          t('web:price.base'),
          t('web:price.discount'),
          t('web:price.due'),
        ]}
        rows={rows}
      />
      <Pairs
        pairs={[
          [t('web:price.total'), <b>{money(total)}</b>],
          [t('web:billing.balance'), money(balance)],
        ]}
      />
      <FormControlLabel
        label={t('web:price.noAsk')}
        control={<Checkbox size="small" onChange={(_, isTicked) => (asksAgain = !isTicked)} />}
      />
    </>
  );
  if (!(await confirm(t('web:price.title'), t('web:price.agree'), details))) return undefined;
  if (!asksAgain) localStorage.setItem(noAskKey(question), '1');
  return total;
}

export function startAnalyses(ids: number[], max_price: number, force = false): Promise<void> {
  const request = { ids, max_price, force, idempotency_key: uniqueKey() };
  return change(async () => {
    const outcome = await api.analyses.startMany(request, { retry: true });
    const named = outcome.failed > 0 ? await api.samples.list({ ids, page_size: ids.length }) : undefined;
    tellOutcome(outcome, named?.results ?? [], t('web:samples.started'));
  });
}

/** Without `force`, a sample whose result is up to date is left alone, and costs nothing. */
export async function analyse(
  samples: Pick<Sample, 'id' | 'name'>[],
  question: Question = 'reanalyze',
  force = false,
): Promise<void> {
  if (samples.length === 0) throw new InputError('web:samples.none');
  const ids = samples.map(({ id }) => id);
  const price = await agreeToPrice(
    question,
    { sample_ids: ids, force },
    samples.map(({ name }) => name),
  );
  if (price !== undefined) await startAnalyses(ids, price, force);
}
