import type { ExtraColumn } from '../../core/analysis/reference.js';
import { foldHeading } from '../decoding/headers.js';
import { parseDecimal } from '../decoding/numbers.js';
import { decodeValue, infoValue } from '../formats/vcf/record.js';
import type { SourceLayout } from './layout.js';
import { hasInfo, higher, withTerms, type Hit, type SourceReader } from './reader.js';

type ReadField = (hit: Hit) => string[];

function infoField(layout: SourceLayout, key: string): ReadField | undefined {
  if (key === 'ID' || key === 'FILTER') return ({ cells }) => cells[key === 'ID' ? 2 : 6]!.split(';');
  if (!hasInfo(layout, key)) return undefined;
  const declaration = layout.header.find((line) => line.startsWith(`##INFO=<ID=${key},`));
  const number = /Number=(\w)/.exec(declaration ?? '')?.[1];
  return ({ cells, altIndex }) => {
    const value = infoValue({ info: cells[7]! }, key);
    if (value === undefined) return [];
    const values = value === '' ? ['1'] : value.split(',').map(decodeValue);
    const own = number === 'A' ? altIndex : number === 'R' ? altIndex + 1 : undefined;
    return own === undefined ? values : values.slice(own, own + 1);
  };
}

export function fieldReader(layout: SourceLayout, { field }: ExtraColumn): ReadField | undefined {
  if (layout.format === 'vcf') return infoField(layout, field);
  const place = /^\d+$/.test(field)
    ? Number(field) - 1
    : layout.headings.map(foldHeading).indexOf(foldHeading(field));
  const width = layout.sample[0]?.split(layout.separator).length ?? layout.headings.length;
  return place >= 0 && place < width ? ({ cells }) => cells.slice(place, place + 1) : undefined;
}

/** A site's own VCF, table or BED. Of several matching lines, a number column keeps the highest and a text one all. */
export const CUSTOM: SourceReader = {
  isExhaustive: false,
  open(layout, { columns = [] }) {
    const readers = columns.map((column) => fieldReader(layout, column));
    if (readers.includes(undefined)) return undefined;
    return ({ row }, hit) => {
      const extra = row.extra!;
      columns.forEach(({ name, type }, index) => {
        const values = readers[index]!(hit).filter((value) => value !== '.' && value !== '');
        if (type === 'text' || type === 'terms')
          return void (extra[name] = withTerms(extra[name] as string | null, values));
        const highest = values
          .map((value) => parseDecimal(value) ?? null)
          .reduce(higher, extra[name] as number | null);
        extra[name] = type === 'integer' && highest !== null ? Math.round(highest) : highest;
      });
    };
  },
};
