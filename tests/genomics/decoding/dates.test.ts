import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { periodRange } from '../../../src/core/periods.js';
import { readDate } from '../../../src/genomics/decoding/dates.js';

describe('readDate', () => {
  it.each([
    ['01/02/2026', ['2026-02-01', '2026-01-02']],
    ['13/02/2026', ['2026-02-13']],
    ['2/13/26 10:30 AM', ['2026-02-13']],
    ['5 марта 2026 г.', ['2026-03-05']],
    ['May 5, 2026', ['2026-05-05']],
    ['46082', ['2026-03-01']],
    ['29.02.2026', []],
    ['soon', []],
  ])('%s', (text, dates) => {
    expect(readDate(text)).toEqual(dates);
  });

  it('reads any day back from each unambiguous spelling', () => {
    const day = fc.date({ min: new Date('1930-01-01'), max: new Date('2060-01-01'), noInvalidDate: true });
    fc.assert(
      fc.property(day, (date) => {
        const iso = date.toISOString().slice(0, 10);
        const serial = String(Math.floor(date.getTime() / 86_400_000) + 25_569);
        for (const text of [
          iso,
          date.toISOString(),
          iso.split('-').reverse().join('.'),
          iso.replaceAll('-', ''),
          serial,
        ])
          expect(readDate(text)).toEqual([iso]);
      }),
    );
  });
});

describe('periodRange', () => {
  // Sunday night in UTC is already Monday 1 January in Moscow.
  const nowMs = Date.parse('2023-12-31T22:00:00Z');
  it.each([
    ['this_week', 0, '2023-12-25T00', '2024-01-01T00'],
    ['this_week', 180, '2023-12-31T21', '2024-01-07T21'],
    ['last_month', 180, '2023-11-30T21', '2023-12-31T21'],
    ['last_day', -300, '2023-12-30T05', '2023-12-31T05'],
    ['last_year', 0, '2022-01-01T00', '2023-01-01T00'],
  ])('%s at an offset of %d', (period, offset, ...bounds) => {
    expect(
      Object.values(periodRange(period, nowMs, offset)).map((ms) => new Date(ms).toISOString().slice(0, 13)),
    ).toEqual(bounds);
  });
});
