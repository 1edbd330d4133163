import { useState } from 'react';

/** Text that is typed over an applied value. It starts afresh whenever that changes, as by Back or another control. */
export function useDraft(applied: string): [text: string, setText: (text: string) => void] {
  const [draft, setDraft] = useState({ over: applied, text: applied });
  if (draft.over !== applied) setDraft({ over: applied, text: applied });
  return [draft.text, (text) => setDraft({ over: applied, text })];
}
