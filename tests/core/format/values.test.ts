import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  formatBytes,
  formatDate,
  formatDecimal,
  formatDuration,
  formatNumber,
  formatRoubles,
  parseNumber,
} from '../../../src/core/format/values.js';
import { formatCell } from '../../../src/core/format/variant-cell.js';

describe('formats', () => {
  it.each([
    [formatBytes(1023, 'en'), '1,023 bytes'],
    [formatBytes(1536, 'en'), '1.50 KB'],
    [formatBytes(5 * 1024 ** 3, 'ru'), '5,00 ГБ'],
    [formatBytes(2 * 1024 ** 4, 'en'), '2,048.00 GB'],
    [formatDate('2026-03-01'), '01.03.2026'],
    [formatDate(null), '—'],
    [formatDecimal(0.0000062, 'ru'), '6,2e-6'],
    [formatDecimal(0, 'en'), '0'],
    [formatDuration(3725), '1:02:05'],
    [formatRoubles(12.5, 'ru'), '12,50\u00A0₽'],
  ])('%s', (text, expected) => {
    expect(text).toBe(expected);
  });

  it('tells a source that is not loaded from a variant that it lacks, and shows a failed filter with the zygosity', () => {
    const row = {
      clinvar_CLNSIG: null,
      gnomad_g_max: null,
      not_loaded: 'gnomad_genomes',
      hz: 'het',
      filter: 'strand_bias',
    };
    expect(['clinvar_CLNSIG', 'gnomad_g_max', 'hz'].map((key) => formatCell(row, key, 'en'))).toEqual([
      '—',
      '?',
      'het (strand bias)',
    ]);
  });
});

describe('a typed number', () => {
  it.each([
    ['1 500', 'ru', 1500],
    ['1 500,50', 'en', 1500.5],
    ['1,500', 'en', 1500],
    ['1,500', 'ru', 1.5],
    ['0,001', 'en', 0.001],
    ['.5', 'en', 0.5],
    ['1e-4', 'ru', 0.0001],
    ...['', '-', 'e5', '1 5', '15 00', '1,2,3', '0x10', '5%'].map((text) => [text, 'en', undefined]),
  ])('%j in %s is %s', (text, language, value) => expect(parseNumber(text, language)).toBe(value));

  it('is what was printed, in either language', () => {
    const amounts = fc.integer({ min: -1e11, max: 1e11 });
    fc.assert(
      fc.property(amounts, fc.constantFrom('ru', 'en'), (kopecks, language) => {
        expect(parseNumber(formatNumber(kopecks / 100, language, 2), language)).toBe(kopecks / 100);
      }),
      { seed: 17 },
    );
  });
});
