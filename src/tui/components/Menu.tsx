import { useEffect, useState, type ReactNode } from 'react';
import type { Dialog } from '../dialogs.js';
import { useBodySize, useEnvironment } from '../environment.js';
import { clamp, movement, runBinding } from '../keyboard.js';
import { fit, heading, widthOf, wrap, type Line } from '../text.js';
import { Lines } from './Lines.js';

/** A list to choose from, in place of the screen's body. */
export function Menu({ dialog }: { dialog: Extract<Dialog, { kind: 'selection' }> }): ReactNode {
  const { takeKeys } = useEnvironment();
  const { width, height } = useBodySize();
  const [search, setSearch] = useState<string>();
  const words = search?.toLowerCase().split(' ') ?? [];
  const choices = dialog.choices.filter(({ label, detail }) =>
    words.every((word) => `${label} ${detail ?? ''}`.toLowerCase().includes(word)),
  );
  const [wanted, setCursor] = useState(dialog.choices.findIndex(({ value }) => value === dialog.initial));
  const cursor = clamp(wanted, 0, choices.length - 1);
  const [marked, setMarked] = useState(dialog.marked);
  const title = [...wrap(dialog.title, width).map(heading), search === undefined ? [] : [`/${search}`]];
  const room = Math.max(height - title.length, 1);

  useEffect(() =>
    takeKeys((press) => {
      const choice = choices[cursor];
      if (press.name === 'Esc') return search === undefined ? dialog.close() : setSearch(undefined);
      if (press.name === 'Enter') return (marked ?? choice) && dialog.close(marked ?? [choice?.value]);
      if (press.name === 'Space' && marked && choice)
        return setMarked(
          marked.includes(choice.value)
            ? marked.filter((value) => value !== choice.value)
            : [...marked, choice.value],
        );
      if (search === undefined && press.name === '/') return setSearch('');
      if (search !== undefined && (press.text || press.name === 'Backspace')) {
        setCursor(0);
        return setSearch(press.text ? search + press.text : search.slice(0, -1));
      }
      runBinding(
        movement((by) => setCursor(clamp(cursor + by, 0, choices.length - 1)), room),
        press,
      );
    }),
  );

  const top = clamp(cursor - Math.floor(room / 2), 0, choices.length - room);
  const widest = Math.max(0, ...choices.map(({ label }) => widthOf(label)));
  const labelWidth = Math.min(
    widest,
    choices.some(({ detail }) => detail) ? Math.floor(width / 2) : width - 8,
  );
  const rows = choices.slice(top, top + room).map(({ label, detail = '', value }, at): Line => {
    const box = marked ? `[${marked.includes(value) ? 'x' : ' '}] ` : '';
    const isCurrent = top + at === cursor;
    return [
      { text: `${isCurrent ? '›' : ' '} ${box}${fit(label, labelWidth)} `, inverse: isCurrent },
      { text: ` ${detail}`, dimColor: true },
    ];
  });
  return <Lines lines={[...title, ...rows]} />;
}
