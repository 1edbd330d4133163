// A field may show something that is not its value yet. A form waits for a busy one, and is not sent past a refused one.
import { useEffect, useEffectEvent } from 'react';

export type FieldStatus = 'ready' | 'busy' | 'refused';

export interface StatusProps {
  onStatus?(status: FieldStatus): void;
}

export function useReportedStatus(status: FieldStatus, onStatus: StatusProps['onStatus']): void {
  const report = useEffectEvent((next: FieldStatus) => onStatus?.(next));
  useEffect(() => {
    report(status);
    return () => report('ready');
  }, [status]);
}
