/** The form in which text is searched, sorted and compared. SQLite's own `lower` and `LIKE` know no Cyrillic. */
export function fold(text: string): string {
  return text.normalize('NFC').toLowerCase().replaceAll('ё', 'е');
}
