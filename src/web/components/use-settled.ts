import { useEffect, useState } from 'react';

const SETTLE_MS = 300;

/** The value, once it has stopped changing. Values are compared as JSON. */
export function useSettled<Value>(value: Value): { settled: Value; isSettling: boolean } {
  const json = JSON.stringify(value);
  const [settledJson, setSettledJson] = useState(json);
  useEffect(() => {
    const timer = setTimeout(() => setSettledJson(json), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [json]);
  return { settled: JSON.parse(settledJson) as Value, isSettling: json !== settledJson };
}
