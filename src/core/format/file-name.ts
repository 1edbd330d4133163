/** A person's name for something, as one plain segment of a path on any system. */
export function safeFileName(name: string): string {
  const safe = name.replace(/[\p{Cc}/\\:*?"<>|]/gu, '_').replace(/^[.-]/, '_');
  return [...safe].slice(0, 100).join('');
}
