const MAX_LENGTH = 100;
/** One or two, as in `.vcf.gz`. */
const EXTENSION = /(\.[a-z]{2,4}){1,2}$/;

/** A person's name for something, as one plain segment of a path on any system. A long one keeps its extension. */
export function safeFileName(name: string): string {
  const safe = name.replace(/[\p{Cc}/\\:*?"<>|]/gu, '_').replace(/^[.-]/, '_');
  const extension = EXTENSION.exec(safe)?.[0] ?? '';
  const stem = [...safe.slice(0, safe.length - extension.length)];
  return stem.slice(0, MAX_LENGTH - extension.length).join('') + extension;
}
