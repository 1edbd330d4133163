import { CsvError, parse, type Options } from 'csv-parse/sync';

/** How every delimited file is read. A space stands for any run of white space, and leaves empty cells to drop. */
export function csvOptions(separator: string): Options {
  return {
    delimiter: separator === ' ' ? [' ', '\t'] : separator,
    record_delimiter: '\n',
    relax_quotes: true,
    relax_column_count: true,
    ltrim: separator !== '\t' && separator !== ' ',
  };
}

/** For a line with no quoted cell, which is nearly every line: `npm run bench:readers` shows what it saves. */
export function plainCells(line: string, separator: string, limit?: number): string[] {
  return separator === ' ' ? line.trim().split(/\s+/, limit) : line.split(separator, limit);
}

export const opensQuote = (cell: string): boolean => cell.trimStart().startsWith('"');

/** The cells of a line that is a whole record, without their quotes. A line that reaches `limit` cells is cut there. */
export function splitCells(line: string, separator: string, limit?: number): string[] {
  const plain = plainCells(line, separator, limit);
  if (plain.length === limit || !line.includes('"') || !plain.some(opensQuote)) return plain;
  try {
    const [cells = []] = parse(line, csvOptions(separator));
    return separator === ' ' ? cells.filter(Boolean) : cells;
  } catch (error) {
    // A quote that is never closed is part of the text.
    if (error instanceof CsvError) return plain;
    throw error;
  }
}

/** For formats in which a tab parts cells whatever quotes stand around it, so that a stray one moves no column. */
export function unquote(cell: string): string {
  return cell.startsWith('"') && cell.endsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}
