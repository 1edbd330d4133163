import { useStdout } from 'ink';
import { useEffect, useState, type ReactNode } from 'react';
import { describeError } from '../../core/sdk/errors.js';
import type { Dialog } from '../dialogs.js';
import { useBodySize, useEnvironment } from '../environment.js';
import { clamp } from '../keyboard.js';
import { editOutside } from '../outside-editor.js';
import { placeInRow, rowAt, rowsOf } from '../text-rows.js';
import { heading, widthOf, wrap, type Line } from '../text.js';
import { Lines } from './Lines.js';

/** A text of paragraphs, in place of the screen's body. Enter begins a line, so a pasted text is never taken for keys. */
export function TextEditor({ dialog }: { dialog: Extract<Dialog, { kind: 'writing' }> }): ReactNode {
  const { takeKeys, t, language } = useEnvironment();
  const { write: redraw } = useStdout();
  const { width, height } = useBodySize();
  const { initial, saved = initial } = dialog;
  const [{ text, place }, setState] = useState({ text: initial, place: initial.length });
  const [problem, setProblem] = useState(dialog.problem);
  const [isLeaving, setLeaving] = useState(false);
  const [lastTop, setTop] = useState(0);

  const warning = isLeaving ? t('tui:editor.discard') : problem;
  const title: Line[] = [
    ...wrap(dialog.title, width).map(heading),
    ...wrap(warning ?? '', width).map((line): Line => (line ? [{ text: line, color: 'red' }] : [])),
  ];
  const room = Math.max(height - title.length, 1);
  // One cell is kept for the cursor at a row's end.
  const rows = rowsOf(text, width - 1);
  const current = rowAt(rows, place);
  const top = clamp(lastTop, current - room + 1, current);
  if (top !== lastTop) setTop(top);

  const before = text.slice(0, place);
  const after = text.slice(place);
  const previous = [...before.slice(-2)].at(-1) ?? '';
  const next = [...after.slice(0, 2)][0] ?? '';
  const moveTo = (to: number) => setState({ text, place: to });
  const moveRows = (by: number, cells = widthOf(before.slice(rows[current]?.start))) =>
    moveTo(placeInRow(text, rows, current + by, cells));
  const edit = (left: string, right = after) => setState({ text: left + right, place: left.length });
  const save = () => dialog.close(text.trim());
  function openEditor() {
    try {
      edit(editOutside(text), '');
    } catch (error) {
      setProblem(describeError(error, language) ?? undefined);
    }
    redraw('');
  }
  const actions: Record<string, (() => void) | undefined> = {
    '^s': save,
    '^d': save,
    '^e': openEditor,
    Esc: () => (text.trim() === saved.trim() ? dialog.close() : setLeaving(true)),
    Enter: () => edit(`${before}\n`),
    Tab: () => edit(`${before} `),
    Backspace: () => edit(before.slice(0, place - previous.length)),
    '^u': () => edit(before.replace(/[^\n]*$/, '')),
    '^w': () => edit(before.trimEnd().replace(/\S+$/, '')),
    '←': () => moveTo(place - previous.length),
    '→': () => moveTo(place + next.length),
    '↑': () => moveRows(-1),
    '↓': () => moveRows(1),
    PgUp: () => moveRows(-room),
    PgDn: () => moveRows(room),
    Home: () => moveRows(0, 0),
    End: () => moveRows(0, Infinity),
  };
  useEffect(() =>
    takeKeys((press, takeText) => {
      setProblem(undefined);
      setLeaving(false);
      if (isLeaving && press.name !== '^s') return press.name === 'y' ? dialog.close() : undefined;
      return press.text ? edit(before + press.text + takeText()) : actions[press.name]?.();
    }),
  );

  const body = rows.slice(top, top + room).map(({ start, end }, at): Line => {
    if (top + at !== current) return start === end ? [] : [text.slice(start, end)];
    const under = place < end ? next : '';
    return [
      text.slice(start, place),
      { text: under || '_', inverse: true },
      text.slice(place + under.length, end),
    ];
  });
  return <Lines lines={[...title, ...body]} />;
}
