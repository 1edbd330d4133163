/** Not `crypto.randomUUID`, which a browser offers only to pages on HTTPS or loopback. */
export function uniqueKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
}
