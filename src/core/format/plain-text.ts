/** Makes a person's text safe for a terminal or one cell of a TSV: no escapes, tabs or line ends. */
export function plainText(text: string): string {
  return text.replace(/[\t\r\n]/g, ' ').replace(/\p{Cc}/gu, '\uFFFD');
}
