import type { ReactNode } from 'react';
import { formatDecimal, formatRoubles } from '../../../core/format/values.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { Loaded, Note, Pairs, Section, SectionColumns, SmallTable } from '../../components/Section.js';
import { Ledger } from './Ledger.js';

export function BillingScreen(): ReactNode {
  const { t, language } = useLanguage();
  const summary = useCall(api.billing.summary, {}, { isShownInPlace: true });
  const tariffs = useCall(api.tariffs.list, {}, { isShownInPlace: true });
  const discount = useCall(api.accounts.me, {}).data?.discount;
  const money = (roubles: number) => formatRoubles(roubles, language);
  const balance = (
    <Loaded query={summary}>
      {({ balance: { amount, sample_processing_package: prepaid } }) => (
        <Pairs
          pairs={[
            [t('web:billing.balance'), <b>{money(amount)}</b>],
            [t('web:billing.prepaid'), prepaid.available],
            [t('web:price.discount'), discount !== undefined && `${formatDecimal(discount, language)}%`],
          ]}
        />
      )}
    </Loaded>
  );
  const prices = (
    <Loaded query={tariffs}>
      {({ results }) =>
        results.length === 0 ? (
          <Note>{t('web:billing.isFree')}</Note>
        ) : (
          <SmallTable
            headings={[
              t('core:field.name'),
              t('web:billing.max_size'),
              t('web:billing.price'),
              t('web:billing.excess_size_price'),
            ]}
            rows={results.map((each) => [
              each.name,
              formatDecimal(each.max_size, language),
              money(each.price),
              money(each.excess_size_price),
            ])}
          />
        )
      }
    </Loaded>
  );
  return (
    <>
      <SectionHeader />
      <SectionColumns
        widths="1fr 2fr"
        columns={[
          <Section title={t('web:billing.account')}>{balance}</Section>,
          <Section title={t('web:menu.tariffs')}>{prices}</Section>,
        ]}
      />
      <Ledger
        operations={useList(api.billing.operations)}
        products={useList(api.billing.products, undefined, { prefix: 'products_' })}
      >
        <Note>{t('web:billing.topUpHelp')}</Note>
      </Ledger>
    </>
  );
}
