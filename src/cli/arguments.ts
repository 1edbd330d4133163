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
