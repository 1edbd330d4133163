/** Makes a person's text safe for a terminal or one cell of a TSV: no escapes, tabs or line ends. */
export function plainText(text: string): string {
  return text.replace(/[\t\r\n]/g, ' ').replace(/\p{Cc}/gu, '\uFFFD');
}

/** Spells a terminal's control characters as JSON does, so that JSON keeps its meaning. Tabs and line feeds stay. */
export function escapeControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
