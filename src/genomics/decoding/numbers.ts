const DECIMAL = /^[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?$/i;
const GROUPED = /^[1-9]\d{0,2}([\s,.'’])\d{3}(\1\d{3})*$/;
/** R writes 100000 as `1e+05`. A spreadsheet's `1.23E+08` has lost digits, and is not accepted. */
const ROUND_POWER = /^\de\+\d\d$/;

function hasAllDigits(text: string): boolean {
  const [, decimals = '', power] = /^\d(?:\.(\d+))?e\+?(\d+)$/i.exec(text) ?? [];
  return decimals.length >= Number(power);
}

/** A count or a coordinate: `1200`, `1 200`, `1,200` or `1200.0`. Undefined for anything else. */
export function parseWholeNumber(text: string): number | undefined {
  let value = NaN;
  if (/^\d+$/.test(text) || ROUND_POWER.test(text) || hasAllDigits(text)) value = Number(text);
  else if (GROUPED.test(text)) value = Number(text.replace(/\D/g, ''));
  else if (/^\d+[.,]0+$/.test(text)) value = parseInt(text, 10);
  return Number.isSafeInteger(value) ? value : undefined;
}

/** A measurement, with a decimal point or a decimal comma. Undefined for anything else. */
export function parseDecimal(text: string): number | undefined {
  if (!DECIMAL.test(text)) return undefined;
  return Number(text.includes(',') ? text.replace(',', '.') : text);
}
