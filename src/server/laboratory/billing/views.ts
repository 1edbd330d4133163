import type { billing, Product, Tariff } from '../../../core/contract/billing.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { now } from '../../platform/clock.js';
import type { Services } from '../../platform/services.js';
import { GB, toRoubles } from '../money.js';
import type { Account } from './account.js';
import type { TariffRow } from './pricing.js';
import type { ProductRow } from './queries.js';

export function productView(services: Pick<Services, 'clock'>, row: ProductRow): Product {
  const { id, title, description, created, expires, revoked, total, usage } = row;
  const isOver = revoked !== null || (expires !== null && expires <= now(services));
  return {
    id,
    title,
    description,
    total,
    usage,
    createdAt: created,
    expireAt: expires,
    revokedAt: revoked,
    available: isOver ? 0 : total - usage,
  };
}

export function balanceView(account: Account): OutputOf<typeof billing.summary>['balance'] {
  return {
    amount: toRoubles(account.balanceKopecks),
    sample_processing_package: { available: account.prepaidProcessings },
  };
}

export function tariffView({ id, name, max_bytes, price_kopecks, excess_kopecks_per_gb }: TariffRow): Tariff {
  const max_size = Number((max_bytes / GB).toFixed(8));
  return {
    id,
    name,
    max_size,
    price: toRoubles(price_kopecks),
    excess_size_price: toRoubles(excess_kopecks_per_gb),
  };
}
