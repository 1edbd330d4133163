// How a workbook shows a number, where that is part of its meaning: as a date, or as an id with leading zeros.
import { spreadsheetDay } from './dates.js';

/** The formats that ECMA-376 (18.8.30) numbers, and a workbook does not spell out. */
const isBuiltInDate = (id: number) =>
  (id >= 14 && id <= 17) || id === 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
/** Between the first days of the 1900 and the 1904 date systems. */
const MAC_EPOCH_DAYS = 1462;
const LAST_DAY = 2_958_465;

export type NumberFormat = (value: number) => string;

/** A spreadsheet keeps 15 digits, and stores 0.1 + 0.2 with 17. */
export const plainNumber: NumberFormat = (value) =>
  String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));

export function numberFormat(id: number, code: string | undefined, isFrom1904: boolean): NumberFormat {
  const [positive = ''] = (code ?? '').slice(0, 255).split(';');
  if (
    code === undefined
      ? isBuiltInDate(id)
      : /[dy]|mmm/i.test(positive.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, ''))
  )
    return (value) =>
      value >= 0 && value <= LAST_DAY
        ? spreadsheetDay(Math.floor(value) + (isFrom1904 ? MAC_EPOCH_DAYS : 0))
        : plainNumber(value);
  if (/^00+$/.test(positive))
    return (value) =>
      Number.isInteger(value) && value >= 0
        ? String(value).padStart(positive.length, '0')
        : plainNumber(value);
  return plainNumber;
}
