export function rounded(value: number, decimals = 2): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals;
}

/** To two decimals; null of nothing. Only all of the whole is 100, so that one uncovered base still shows. */
export function percent(part: number, whole: number): number | null {
  if (whole === 0) return null;
  const share = rounded((100 * part) / whole);
  return part < whole ? Math.min(share, 99.99) : share;
}

/** Of a histogram whose index is the value; null if it is empty. */
export function medianOf(histogram: ArrayLike<number>): number | null {
  const counts = Array.from(histogram);
  let left = counts.reduce((sum, count) => sum + count, 0) / 2;
  return left > 0 ? counts.findIndex((count) => (left -= count) <= 0) : null;
}
