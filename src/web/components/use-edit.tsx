import { useState, type Dispatch, type SetStateAction } from 'react';
import type { Conflict } from '../../core/contract/edits.js';
import { FieldValue, type Dispute } from './Conflicts.js';
import { initialValues, inputFrom, keyOf, shownFields, type Field, type Values } from './fields.js';

export interface EditProps {
  fields: Field[];
  initial?: object;
  /** Turns what the fields hold into the input, where the two differ. */
  prepare?(values: Values): object;
  /** In an edit: what the server had, for the input's keys that the fields do not begin with. */
  seen?: object;
  /** In an edit: turns a colleague's value of one key into a part of `initial`, where the two differ. */
  restore?(key: string, theirs: unknown): object | undefined;
}

interface Edit {
  /** What the person has seen of each of the input's keys. */
  seen: Values;
  disputes: Dispute[];
  setConflicts(conflicts: Conflict[]): void;
  /** A form that stays open goes on from what it has saved. */
  markSaved(whole: Values): void;
}

/** What an edit began from, and the conflicts that the person has yet to settle. */
export function useEdit(props: EditProps, values: Values, setValues: Dispatch<SetStateAction<Values>>): Edit {
  const { fields, initial, prepare = (input) => input, restore } = props;
  const [seen, setSeen] = useState<Values>(() => ({
    ...initial,
    ...prepare(inputFrom(shownFields(fields, values), values)),
    ...props.seen,
  }));
  const [conflicts, setConflicts] = useState<Conflict[]>([]);

  const disputes = conflicts.map(({ field: key, theirs }): Dispute => {
    const part = restore?.(key, theirs) ?? { [key]: theirs };
    const own = fields.filter((field) => keyOf(field) in part);
    const theirValues = initialValues(own, part);
    const show = (held: Values) =>
      shownFields(own, { ...values, ...held }).map((field) => (
        <div key={field.name}>
          {own.length > 1 && `${field.label}: `}
          <FieldValue field={field} value={held[field.name]} />
        </div>
      ));
    return {
      label: own[0]?.label ?? key,
      theirs: own.length > 0 ? show(theirValues) : JSON.stringify(theirs),
      yours: show(values),
      settle(side) {
        setSeen((old) => ({ ...old, [key]: theirs }));
        if (side === 'theirs') setValues((old) => ({ ...old, ...theirValues }));
        setConflicts((all) => all.filter(({ field }) => field !== key));
      },
    };
  });
  const markSaved = (whole: Values) => setSeen((old) => ({ ...old, ...whole }));
  return { seen, disputes, setConflicts, markSaved };
}
