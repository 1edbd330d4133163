import { useStdout } from 'ink';
import { createContext, useContext, useEffect, useState } from 'react';
import type { Project } from '../core/contract/projects.js';
import type { Sample } from '../core/contract/samples.js';
import type { Language, Translate } from '../core/i18n/translate.js';
import type { VaryaClient } from '../core/sdk/client.js';

/** Where the person is. Going in pushes one, and going back pops it. */
export type Place =
  { screen: 'projects' } | { screen: 'samples'; project: Project } | { screen: 'variants'; sample: Sample };

/** What every screen is given. */
export interface Environment {
  client: VaryaClient;
  language: Language;
  t: Translate;
  breadcrumbs: string[];
  open(place: Place): void;
  back(): void;
  quit(): void;
  toggleLanguage(): void;
}

export const EnvironmentContext = createContext<Environment | null>(null);

export function useEnvironment(): Environment {
  const environment = useContext(EnvironmentContext);
  if (!environment) throw new Error('A screen is rendered outside App');
  return environment;
}

export function useTerminalSize(): { columns: number; rows: number } {
  const { stdout } = useStdout();
  const [, setResizes] = useState(0);
  useEffect(() => {
    const onResize = () => setResizes((count) => count + 1);
    stdout.on('resize', onResize);
    return () => void stdout.off('resize', onResize);
  }, [stdout]);
  return { columns: stdout.columns || 80, rows: stdout.rows || 24 };
}
