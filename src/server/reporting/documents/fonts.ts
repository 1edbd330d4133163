/** The characters of a text that the PDF cannot print, each once. The fonts are loaded on first use. */
export async function unprintableIn(text: string): Promise<string[]> {
  const { textRuns } = await import('./text-runs.js');
  return [...new Set(textRuns(text).flatMap((run) => (run.font === null ? run.text : [])))];
}
