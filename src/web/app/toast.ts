import { TIMING } from '../../core/contract/limits.js';
import { describeError } from '../../core/sdk/errors.js';
import { client } from './client.js';

export interface Toast {
  severity: 'error' | 'success';
  text: string;
}

let shown: Toast[] = [];
const listeners = new Set<() => void>();

function replace(next: Toast[]): void {
  shown = next;
  for (const listener of listeners) listener();
}

function show(severity: Toast['severity'], text: string, durationMs: number): void {
  if (shown.some((other) => other.text === text)) return;
  const added = { severity, text };
  replace([...shown, added]);
  setTimeout(() => toast.dismiss(added), durationMs);
}

export const toast = {
  error: (text: string): void => show('error', text, TIMING.errorToastMs),
  success: (text: string): void => show('success', text, TIMING.successToastMs),
  dismiss: (gone: Toast): void => replace(shown.filter((other) => other !== gone)),
  current: (): Toast[] => shown,
  subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
};

/** The one path by which a failure reaches the person. */
export function showError(error: unknown): void {
  const text = describeError(error, client.language);
  if (text) toast.error(text);
}
