import { useEffect, useEffectEvent } from 'react';
import { useBlocker } from 'react-router-dom';
import { confirmDiscarding } from './dialogs.js';
import { hasUnsavedTyping } from './unsaved.js';

/** Asks before a link, Back, a reload or closing the tab throws typing away. */
export function LeavingGuard(): null {
  const blocker = useBlocker(
    ({ currentLocation, nextLocation }) =>
      currentLocation.pathname !== nextLocation.pathname && hasUnsavedTyping(),
  );
  const isBlocked = blocker.state === 'blocked';
  const answer = useEffectEvent((isAgreed: boolean) => (isAgreed ? blocker.proceed?.() : blocker.reset?.()));
  useEffect(() => {
    if (isBlocked) void confirmDiscarding().then(answer);
  }, [isBlocked]);

  useEffect(() => {
    const ask = (event: BeforeUnloadEvent) => hasUnsavedTyping() && event.preventDefault();
    window.addEventListener('beforeunload', ask);
    return () => window.removeEventListener('beforeunload', ask);
  }, []);
  return null;
}
