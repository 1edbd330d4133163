import type { Selectable } from 'kysely';
import type { Tables } from '../../platform/database/tables.js';
import { GB } from '../money.js';

export type TariffRow = Selectable<Tables['tariffs']>;

/** One analysis, as far as its price goes. */
export interface Processing {
  bytes: number;
  panelDiscount: number;
}

export interface Price {
  baseKopecks: number;
  /** In percent. */
  discount: number;
  kopecks: number;
}

/** The smallest tariff that holds the size. Past the largest, the excess is paid in proportion. */
function basePrice(bySize: TariffRow[], bytes: number): number {
  const tariff = bySize.find(({ max_bytes }) => bytes <= max_bytes) ?? bySize.at(-1);
  if (!tariff) return 0;
  return (
    tariff.price_kopecks +
    Math.round((Math.max(bytes - tariff.max_bytes, 0) / GB) * tariff.excess_kopecks_per_gb)
  );
}

/** The two discounts apply one after the other: 10% and 20% make 28%. The result is rounded once, to a kopeck. */
export function priceOf(
  tariffsBySize: TariffRow[],
  userDiscount: number,
  { bytes, panelDiscount }: Processing,
): Price {
  const baseKopecks = basePrice(tariffsBySize, bytes);
  // In hundredths of a percent, and as big integers, so that no rounding of a double can move a kopeck.
  const keptOf = (discount: number) => BigInt(10_000 - Math.round(discount * 100));
  const kept = keptOf(userDiscount) * keptOf(panelDiscount);
  return {
    baseKopecks,
    discount: Number(100_000_000n - kept) / 1_000_000,
    kopecks: Number((BigInt(baseKopecks) * kept + 50_000_000n) / 100_000_000n),
  };
}
