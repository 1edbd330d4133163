import { Box, Text } from 'ink';
import { useContext, useEffect, useState, type ReactNode } from 'react';
import { plainText } from '../../core/format/plain-text.js';
import type { MessageKey } from '../../core/i18n/translate.js';
import { describeError } from '../../core/sdk/errors.js';
import type { Dialog } from '../dialogs.js';
import { ActiveContext, useBodySize, useEnvironment } from '../environment.js';
import { runBinding, type Binding } from '../keyboard.js';
import { fit, widthOf, wrap, type Line } from '../text.js';
import { LineInput } from './LineInput.js';
import { Lines } from './Lines.js';
import { Menu } from './Menu.js';
import { TextEditor } from './TextEditor.js';

export interface FrameProps {
  bindings: Binding[];
  /** After the breadcrumbs, such as the filter. */
  subtitle?: string;
  /** At the right of the title, such as the cursor's place. */
  status?: string;
  /** Under the body, unless there is an error or news of an action. */
  footnote?: string;
  /** Why the screen's data could not be loaded. */
  error?: unknown;
  children: ReactNode;
}

const KEYS_WIDTH = 8;

/** In as many columns as it takes to fit the height. */
function helpLines(entries: { keys: string; label: string }[], width: number, height: number): Line[] {
  const columns = Math.ceil(entries.length / height);
  const rows = Math.ceil(entries.length / columns);
  return Array.from({ length: rows }, (_, row) =>
    entries
      .filter((_entry, at) => at % rows === row)
      .flatMap(({ keys, label }) => [
        { text: ` ${fit(keys, KEYS_WIDTH)}`, bold: true },
        fit(label, Math.floor(width / columns) - KEYS_WIDTH - 1),
      ]),
  );
}

/** The first hint, which is for the help, always shows. Of the others, those that fit. */
function hintLine(hints: string[], width: number): string {
  return hints.reduce((line, hint) => (widthOf(`${line}  ${hint}`) <= width ? `${line}  ${hint}` : line));
}

function hintsOf(dialog: Dialog): MessageKey {
  if (dialog.kind === 'writing') return 'tui:editor.hints';
  return dialog.kind === 'selection' && dialog.marked ? 'tui:markHints' : 'tui:menuHints';
}

/** What every screen has around it: breadcrumbs, notices, hints, help, dialogs and the keys that work everywhere. */
export function Frame({ bindings: own, subtitle, status, footnote, error, children }: FrameProps): ReactNode {
  const { t, language, breadcrumbs, dialog, notice, takeKeys, act, open, back, quit, toggleLanguage } =
    useEnvironment();
  const isActive = useContext(ActiveContext);
  const { width, height } = useBodySize();
  /** Covers the body until the next key. */
  const [overlay, setOverlay] = useState<'help' | string[]>();
  const failure = error ? describeError(error, language) : null;
  const isError = notice ? notice.isError : Boolean(failure);
  const color = isError ? 'red' : notice ? 'green' : 'yellow';
  const message = wrap((isError ? '✗ ' : '') + (notice?.text ?? failure ?? footnote ?? ''), width);
  const [first = '', ...rest] = message;
  const common: Binding[] = [
    { keys: ['Esc'], label: 'tui:keys.back', isHinted: true, run: back },
    { keys: ['U'], label: 'tui:keys.uploads', run: () => open({ screen: 'uploads' }) },
    { keys: ['r'], label: 'tui:keys.reload', run: () => act(async () => {}) },
    { keys: ['L'], label: 'tui:keys.language', run: toggleLanguage },
    { keys: ['q'], label: 'tui:keys.quit', isHinted: true, run: quit },
  ];
  const bindings: Binding[] = [
    { keys: ['?'], label: 'tui:keys.help', isHinted: true, run: () => setOverlay('help') },
    { keys: ['w'], label: 'tui:keys.message', isHinted: message.length > 2, run: () => setOverlay(message) },
    ...own,
    ...common.filter(({ keys: [key = ''] }) => !own.some(({ keys }) => keys.includes(key))),
  ];
  useEffect(() => {
    if (isActive && !dialog)
      takeKeys((press) => (overlay ? setOverlay(undefined) : runBinding(bindings, press)));
  });
  if (!isActive) return null;

  const hints = dialog
    ? t(hintsOf(dialog))
    : hintLine(
        bindings.flatMap(({ keys, label, isHinted }) => (isHinted ? `${keys[0]} ${t(label)}` : [])),
        width,
      );
  const help = () =>
    helpLines(
      bindings.map(({ keys, label }) => ({ keys: keys.join(' '), label: t(label) })),
      width,
      height,
    );
  return (
    <Box flexDirection="column" width={width}>
      <Box justifyContent="space-between" gap={2}>
        <Text bold color="cyan" wrap="truncate-start">
          {plainText(breadcrumbs.join(' › '))}
          {subtitle && <Text color="yellow">{`  [${fit(subtitle, Math.floor(width / 2)).trimEnd()}]`}</Text>}
        </Text>
        <Box flexShrink={0}>
          <Text>{status}</Text>
        </Box>
      </Box>
      <Box flexDirection="column" height={height} overflowY="hidden">
        {dialog?.kind === 'selection' ? (
          <Menu key={dialog.id} dialog={dialog} />
        ) : dialog?.kind === 'writing' ? (
          <TextEditor key={dialog.id} dialog={dialog} />
        ) : overlay ? (
          <Lines lines={overlay === 'help' ? help() : overlay.map((line) => [line])} />
        ) : (
          children
        )}
      </Box>
      {dialog?.kind === 'question' ? (
        <LineInput key={dialog.id} dialog={dialog} />
      ) : (
        <Lines
          lines={[
            [{ text: first || ' ', color }],
            [{ text: rest.join(' ') || ' ', color }],
            [{ text: hints, dimColor: true }],
          ]}
        />
      )}
    </Box>
  );
}
