import { describe, expect, it } from 'vitest';
import {
  formatBytes,
  formatDate,
  formatDecimal,
  formatDuration,
  formatRoubles,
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
