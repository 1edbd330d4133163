import { LOCAL_ALLELE_KEYS, withLocalAlleles } from './local-alleles.js';

/** One data line. INFO, FORMAT and the samples stay as written until they are asked for. */
export interface VcfRecord {
  /** Where it stands in the file. */
  line: number;
  chrom: string;
  /** 1-based. */
  pos: number;
  id: string | null;
  /** Bases are in upper case. */
  ref: string;
  /** In the file's order, which genotypes and depths refer to; `*` and `<NON_REF>` are among them. */
  alts: string[];
  qual: number | null;
  /** As written, with `;` between names; null for `.`. */
  filter: string | null;
  info: string;
  format: string | null;
  samples: string[];
}

const PLACEHOLDERS = new Set(['.', '*', '<NON_REF>', '<*>', '<X>']);

/** False for the ALT values that only hold a place: a spanning deletion, or a gVCF's "any other allele". */
export const isVariantAllele = (alt: string): boolean => !PLACEHOLDERS.has(alt);

/** An INFO field as written: undefined if absent, and empty for a flag. */
export function infoValue({ info }: Pick<VcfRecord, 'info'>, key: string): string | undefined {
  for (let at = info.indexOf(key); at >= 0; at = info.indexOf(key, at + 1)) {
    if (at > 0 && info[at - 1] !== ';') continue;
    const after = at + key.length;
    if (after === info.length || info[after] === ';') return '';
    if (info[after] !== '=') continue;
    const end = info.indexOf(';', after);
    return info.slice(after + 1, end < 0 ? undefined : end);
  }
  return undefined;
}

/** A sample's FORMAT field by its key; undefined if absent or `.`. */
export type SampleFields = (key: string) => string | undefined;

/** As `split`, which on short strings takes several times as long, since it leaves compiled code. */
export function splitAt(text: string, separator: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, from)) {
    parts.push(text.slice(from, at));
    from = at + 1;
  }
  parts.push(text.slice(from));
  return parts;
}

let lastFormat = { text: '', keys: [] as string[], hasLocalAlleles: false };

export function sampleFields({ format, samples, alts }: VcfRecord, column: number): SampleFields {
  // Neighbouring records nearly always share their FORMAT.
  if (format !== null && format !== lastFormat.text) {
    const named = format.split(':');
    lastFormat = {
      text: format,
      keys: named,
      hasLocalAlleles: LOCAL_ALLELE_KEYS.some((key) => named.includes(key)),
    };
  }
  const { keys, hasLocalAlleles } = lastFormat;
  const values = splitAt(samples[column] ?? '', ':');
  const field: SampleFields = (key) => {
    const at = keys.indexOf(key);
    const value = at < 0 ? undefined : values[at];
    return value === '.' || value === '' ? undefined : value;
  };
  return hasLocalAlleles ? withLocalAlleles(field, alts.length) : field;
}

/** Null for what is missing or not a number. */
export function numberOrNull(text: string | undefined): number | null {
  const value = text ? Number(text) : NaN;
  return Number.isFinite(value) ? value : null;
}

/** Percent-encodes what has a meaning in a VCF line, as version 4.3 of the format does. */
export function encodeValue(text: string): string {
  return text.replace(/[%:;=,|\s\p{Cc}]/gu, encodeURIComponent);
}

export function decodeValue(text: string): string {
  if (!text.includes('%')) return text;
  return text.replace(/(%[0-9A-F]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

export function formatRecord(record: VcfRecord): string {
  const { chrom, pos, id, ref, alts, qual, filter, info, format, samples } = record;
  const site = `${chrom}\t${pos}\t${id ?? '.'}\t${ref}\t${alts.join(',') || '.'}\t${qual ?? '.'}\t${filter ?? '.'}\t${info}`;
  return format === null ? site : `${site}\t${format}\t${samples.join('\t')}`;
}
