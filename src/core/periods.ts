export const PERIODS = [
  'this_day',
  'last_day',
  'this_week',
  'last_week',
  'this_month',
  'last_month',
  'this_year',
  'last_year',
] as const;
export type Period = (typeof PERIODS)[number];

/** The first day of the unit that lies `shift` units from a day's own. A week begins on Monday. */
function startOf(unit: string, day: Date, shift: number): number {
  const year = day.getUTCFullYear();
  const month = day.getUTCMonth();
  const date = day.getUTCDate();
  if (unit === 'year') return Date.UTC(year + shift, 0, 1);
  if (unit === 'month') return Date.UTC(year, month + shift, 1);
  if (unit === 'week') return Date.UTC(year, month, date - ((day.getUTCDay() + 6) % 7) + 7 * shift);
  return Date.UTC(year, month, date + shift);
}

/** A preset's moments, from `startMs` up to but not including `endMs`, for a person at this offset from UTC. */
export function periodRange(
  period: Period,
  nowMs: number,
  utcOffsetMinutes: number,
): { startMs: number; endMs: number } {
  const offsetMs = utcOffsetMinutes * 60_000;
  const [which, unit = ''] = period.split('_');
  const shift = which === 'last' ? -1 : 0;
  const today = new Date(nowMs + offsetMs);
  return {
    startMs: startOf(unit, today, shift) - offsetMs,
    endMs: startOf(unit, today, shift + 1) - offsetMs,
  };
}
