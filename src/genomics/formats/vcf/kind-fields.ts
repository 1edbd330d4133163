// What a call has beyond the common fields, by its kind. Varya's own VCF holds each in INFO, under its name in capitals.
import { KINDS_OF_FINDING } from '../../../core/findings/registry.js';
import { isSequenceAllele } from '../../../core/findings/small-variant.js';
import type { Call, KindCallValues } from '../../../core/variants/variant.js';
import { decodeValue, encodeValue, infoValue, type VcfRecord } from './record.js';

const FIELDS = KINDS_OF_FINDING.flatMap(({ columns }) => Object.entries(columns))
  .filter(([, { origin }]) => origin === 'call')
  .map(([key, { type }]) => ({
    key: key as keyof KindCallValues,
    id: key.toUpperCase(),
    isNumber: /integer|decimal/.test(type),
  }));

export const KIND_DEFINITIONS = FIELDS.map(
  ({ key, id, isNumber }) =>
    `##INFO=<ID=${id},Number=1,Type=${isNumber ? 'Float' : 'String'},Description="The column ${key}">`,
);

export function formatKindFields(call: Call): string[] {
  if (isSequenceAllele(call)) return [];
  return FIELDS.flatMap(({ key, id }) =>
    call[key] == null ? [] : `${id}=${encodeValue(String(call[key]))}`,
  );
}

export function readKindFields(record: VcfRecord, altIndex: number): KindCallValues {
  if (isSequenceAllele({ ref: record.ref, alt: record.alts[altIndex] ?? '' })) return {};
  const values = FIELDS.flatMap(({ key, id, isNumber }) => {
    const text = infoValue(record, id);
    return text === undefined ? [] : [[key, isNumber ? Number(text) : decodeValue(text)] as const];
  });
  return Object.fromEntries(values);
}
