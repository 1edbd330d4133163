const COMPLEMENTS = new Uint8Array(256).fill('N'.charCodeAt(0));
for (const pair of ['AT', 'TA', 'CG', 'GC']) COMPLEMENTS[pair.charCodeAt(0)] = pair.charCodeAt(1);

/** Of upper-case bases. Anything but A, C, G and T becomes N. */
export function reverseComplement(bases: string): string {
  if (bases.length <= 1) return bases && String.fromCharCode(COMPLEMENTS[bases.charCodeAt(0)]!);
  const bytes = Buffer.allocUnsafe(bases.length);
  for (let at = 0; at < bases.length; at++) bytes[bases.length - 1 - at] = COMPLEMENTS[bases.charCodeAt(at)]!;
  return bytes.toString('latin1');
}
