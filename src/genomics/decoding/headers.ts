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

/** Reads a row as a header, in any case and order. A remark in brackets, as in `Start (hg38)`, is ignored. */
export function matchHeadings<Field extends string>(
  cells: string[],
  headings: Headings<Field>,
): ColumnPlaces<Field> {
  const folded = cells.map((cell) => foldHeading(cell.replace(/\([^()]*\)/g, '')));
  const places: ColumnPlaces<Field> = {};
  for (const field of Object.keys(headings) as Field[]) {
    const place = headings[field].map((name) => folded.indexOf(foldHeading(name))).find((at) => at >= 0);
    if (place !== undefined) places[field] = place;
  }
  return places;
}
