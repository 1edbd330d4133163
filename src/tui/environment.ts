import { useStdout } from 'ink';
import { createContext, useContext, useEffect, useState } from 'react';
import type { Project } from '../core/contract/projects.js';
import type { Sample } from '../core/contract/samples.js';
import type { Language, Translate } from '../core/i18n/translate.js';
import type { Preferences } from '../core/node/settings.js';
import type { VaryaClient } from '../core/sdk/client.js';
import type { PlacedRow, VariantRow } from '../core/variants/variant.js';
import type { Dialog, Dialogs } from './dialogs.js';
import type { KeyHandler } from './keyboard.js';
import type { UploadQueue, UploadRun } from './upload-queue.js';

/** Where the person is. Going in pushes one, and going back pops it. */
export type Place =
  | { screen: 'projects' | 'start' | 'work' | 'uploads' | 'alerts' | 'carriers' | 'references' | 'disk' }
  | { screen: 'samples'; project: Project }
  | {
      screen: 'variants' | 'quality' | 'coverage' | 'series' | 'notLifted' | 'family' | 'log' | 'signing';
      sample: Sample;
    }
  | { screen: 'variant' | 'carriers'; sample: Sample; variant: VariantRow }
  | { screen: 'pileup'; sample: Sample; variant: PlacedRow };

/** What the terminal UI needs of the command that starts it. */
export interface Host {
  client: VaryaClient;
  preferences: Preferences;
  remember(preferences: Preferences): void;
  upload: UploadRun;
  /** Some case awaits the person, so the work list is the first screen. */
  hasWork?: boolean;
  /** The home is empty and the person is its administrator, so the guided start is. */
  isNew?: boolean;
}

export interface Notice {
  text: string;
  isError?: boolean;
}

/** What every screen is given. */
export interface Environment extends Omit<Host, 'upload'>, Dialogs {
  language: Language;
  t: Translate;
  breadcrumbs: string[];
  uploads: UploadQueue;
  dialog: Dialog | undefined;
  notice: Notice | undefined;
  /** It grows with each change, so that the screens load their data again. */
  revision: number;
  /** Runs what a key asked for, and shows the sentence that it gives or why it failed. */
  act(work: () => Promise<string | void>): void;
  /** Shows how far such work is. */
  tell(text: string): void;
  takeKeys(handler: KeyHandler): void;
  open(place: Place): void;
  back(): void;
  quit(): void;
  toggleLanguage(): void;
}

export const EnvironmentContext = createContext<Environment | null>(null);

/** False on the screens underneath, which keep their state but draw and load nothing. */
export const ActiveContext = createContext(true);

export function useEnvironment(): Environment {
  const environment = useContext(EnvironmentContext);
  if (!environment) throw new Error('A screen is rendered outside App');
  return environment;
}

/** The title, two lines of notice and the hints, and one kept free so that the terminal never scrolls. */
const FRAME_ROWS = 5;

/** Of the part that a screen fills. */
export function useBodySize(): { width: number; height: number } {
  const { stdout } = useStdout();
  const [, setResizes] = useState(0);
  useEffect(() => {
    const onResize = () => setResizes((count) => count + 1);
    // Each open screen listens, and each of its parts.
    stdout.setMaxListeners(0).on('resize', onResize);
    return () => void stdout.off('resize', onResize);
  }, [stdout]);
  return { width: stdout.columns || 80, height: Math.max((stdout.rows || 24) - FRAME_ROWS, 2) };
}
