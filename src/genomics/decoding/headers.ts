/** For each field of a table, the headings that it goes by, in any language. The first that is present wins. */
export type Headings<Field extends string> = Record<Field, readonly string[]>;

/** Where each field stands in a row. */
export type ColumnPlaces<Field extends string> = Partial<Record<Field, number>>;

/** `#Chrom Start`, `chrom_start` and `chromStart` are one heading. */
export function foldHeading(text: string): string {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replaceAll('ё', 'е')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Longer than any heading, so such a cell is not worth folding. */
const LONGEST_HEADING = 200;

const foldedHeadings = new WeakMap<readonly string[], string[]>();
function folded(names: readonly string[]): string[] {
  if (!foldedHeadings.has(names)) foldedHeadings.set(names, names.map(foldHeading));
  return foldedHeadings.get(names)!;
}

/** Reads a row as a header, in any case and order. A remark in brackets, as in `Start (hg38)`, is ignored. */
export function matchHeadings<Field extends string>(
  cells: string[],
  headings: Headings<Field>,
): ColumnPlaces<Field> {
  const written = cells.map((cell) =>
    cell.length < 2 || cell.length > LONGEST_HEADING ? '' : foldHeading(cell.replace(/\([^()]*\)/g, '')),
  );
  // Unless a heading is asked for with its remark, as where two differ in nothing else.
  const placeOf = (name: string, asked: string) =>
    asked.endsWith(')') && !written.includes(name)
      ? cells.findIndex((cell) => cell.length <= LONGEST_HEADING && foldHeading(cell) === name)
      : written.indexOf(name);
  const places: ColumnPlaces<Field> = {};
  for (const field of Object.keys(headings) as Field[]) {
    const place = folded(headings[field])
      .map((name, at) => placeOf(name, headings[field][at]!))
      .find((at) => at >= 0);
    if (place !== undefined) places[field] = place;
  }
  return places;
}

/** A header stands within this many rows and cells of the top, under any title. */
const TOP = { rows: 1000, cells: 100_000 };

/** The rows in which a header is looked for. */
export function topRows<Row extends { cells: string[] }>(rows: Row[]): Row[] {
  let cellCount = 0;
  return rows
    .slice(0, TOP.rows)
    .filter(({ cells }, at) => (cellCount += cells.length) <= TOP.cells || at === 0);
}
