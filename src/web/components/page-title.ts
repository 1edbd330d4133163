import { useEffect } from 'react';

export function usePageTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · Varya`), [title]);
}
