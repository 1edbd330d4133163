import { InvalidArgumentError } from 'commander';
import type { Translate } from '../core/i18n/translate.js';

/** For an option that takes a whole number within bounds. */
export function wholeNumber(t: Translate, min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(t('cli:usage.wholeNumber', { min, max }));
  };
}

export function commaList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** With a point or a comma. */
export function decimal(text: string, t: Translate): number {
  if (!/^-?\d+([.,]\d{1,2})?$/.test(text.trim())) throw new InvalidArgumentError(t('cli:usage.decimal'));
  return Number(text.replace(',', '.'));
}

export const positive = (text: string, t: Translate): number => wholeNumber(t, 1, 1_000_000)(text);
