/** In `clinvar_CLNSIGCONF`, such as `Pathogenic(40)|Uncertain_significance(1)`. Group 1 is the count. SQL reads them too. */
export const SUBMISSION_PATTERNS = {
  pathogenic: 'pathogenic(?:,[ _]low[ _]penetrance)?[ _]?\\((\\d+)\\)',
  benign: 'benign[ _]?\\((\\d+)\\)',
  all: '\\((\\d+)\\)',
} as const;

export function countSubmissions(conflict: string | null, side: keyof typeof SUBMISSION_PATTERNS): number {
  const found = (conflict ?? '').matchAll(new RegExp(SUBMISSION_PATTERNS[side], 'gi'));
  return [...found].reduce((sum, [, count]) => sum + Number(count), 0);
}
