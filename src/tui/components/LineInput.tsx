import { Text, useInput } from 'ink';
import { useRef, useState, type ReactNode } from 'react';
import { plainText } from '../../core/format/plain-text.js';

interface Props {
  prompt: string;
  initial: string;
  onSubmit(text: string): void;
  onCancel(): void;
}

export function LineInput({ prompt, initial, onSubmit, onCancel }: Props): ReactNode {
  const [text, setText] = useState(initial);
  // Keys can arrive faster than frames are drawn.
  const latest = useRef(initial);
  const change = (next: string) => setText((latest.current = next));
  useInput((input, key) => {
    if (key.escape) return onCancel();
    if (key.backspace || key.delete) return change([...latest.current].slice(0, -1).join(''));
    if (key.ctrl) return input === 'u' ? change('') : undefined;
    const [typed = '', ...afterEnter] = input.split('\r');
    change(latest.current + plainText(typed));
    if (key.return || afterEnter.length > 0) onSubmit(latest.current.trim());
  });
  return (
    <Text wrap="truncate-start">
      <Text bold>{prompt}</Text> {text}
      <Text inverse> </Text>
    </Text>
  );
}
