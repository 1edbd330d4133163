// Typing that is not saved yet. Leaving the page asks first: see `LeavingGuard`.
import { useEffect } from 'react';

const holders = new Set<object>();

/** Returns what lets it go again. */
export function holdUnsavedTyping(): () => void {
  const holder = {};
  holders.add(holder);
  return () => void holders.delete(holder);
}

export function useUnsavedTyping(isDirty: boolean): void {
  useEffect(() => (isDirty ? holdUnsavedTyping() : undefined), [isDirty]);
}

export const hasUnsavedTyping = (): boolean => holders.size > 0;
