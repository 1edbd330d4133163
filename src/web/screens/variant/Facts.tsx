import type { ReactNode } from 'react';
import { STRUCTURAL } from '../../../core/findings/structural.js';
import { columnLabel, formatCell, isNotLoaded, showsPair } from '../../../core/format/variant-cell.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { useLanguage } from '../../app/language.js';
import { Note, Pairs } from '../../components/Section.js';

/** Columns of a variant as labelled values. Those of sources that are not loaded are named together, at the end. */
export function Facts({
  row,
  keys,
  optional = [],
}: {
  row: VariantRow;
  keys: string[];
  optional?: string[];
}): ReactNode {
  const { t, language } = useLanguage();
  const hasValue = (key: string) => row[key as keyof VariantRow] != null || showsPair(row, key);
  const unknown = keys.filter((key) => !hasValue(key) && isNotLoaded(row, key));
  const shown = [...keys.filter((key) => !unknown.includes(key)), ...optional.filter(hasValue)];
  return (
    <>
      <Pairs pairs={shown.map((key) => [columnLabel(key, language), formatCell(row, key, language)])} />
      {unknown.length > 0 && (
        <Note>
          {t(
            row.kind === STRUCTURAL.name ? 'variants:detail.notLoadedForEvents' : 'variants:detail.notLoaded',
            {
              names: unknown.map((key) => columnLabel(key, language)).join(', '),
            },
          )}
        </Note>
      )}
    </>
  );
}
