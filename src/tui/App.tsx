import { useApp } from 'ink';
import { useCallback, useState, type ReactNode, useRef } from 'react';
import { formatAllele } from '../core/format/variant-cell.js';
import { translator, type Translate } from '../core/i18n/translate.js';
import type { Preferences } from '../core/node/settings.js';
import { describeError } from '../core/sdk/errors.js';
import { useDialogs } from './dialogs.js';
import {
  ActiveContext,
  EnvironmentContext,
  type Environment,
  type Host,
  type Notice,
  type Place,
} from './environment.js';
import { Keyboard, type KeyHandler } from './keyboard.js';
import { AlertsScreen } from './screens/AlertsScreen.js';
import { CarriersScreen } from './screens/CarriersScreen.js';
import { CoverageScreen } from './screens/CoverageScreen.js';
import { DiskScreen } from './screens/DiskScreen.js';
import { FamilyScreen } from './screens/FamilyScreen.js';
import { LogScreen } from './screens/LogScreen.js';
import { NotLiftedScreen } from './screens/NotLiftedScreen.js';
import { PileupScreen } from './screens/PileupScreen.js';
import { ProjectsScreen } from './screens/ProjectsScreen.js';
import { QualityScreen } from './screens/QualityScreen.js';
import { ReferencesScreen } from './screens/ReferencesScreen.js';
import { SamplesScreen } from './screens/SamplesScreen.js';
import { SeriesScreen } from './screens/SeriesScreen.js';
import { SigningScreen } from './screens/SigningScreen.js';
import { StartScreen } from './screens/StartScreen.js';
import { UploadsScreen } from './screens/UploadsScreen.js';
import { VariantScreen } from './screens/VariantScreen.js';
import { VariantsScreen } from './screens/VariantsScreen.js';
import { WorkScreen } from './screens/WorkScreen.js';
import type { UploadQueue } from './upload-queue.js';

const SCREENS = {
  projects: ProjectsScreen,
  start: StartScreen,
  work: WorkScreen,
  alerts: AlertsScreen,
  disk: DiskScreen,
  carriers: CarriersScreen,
  uploads: UploadsScreen,
  references: ReferencesScreen,
  samples: SamplesScreen,
  variants: VariantsScreen,
  quality: QualityScreen,
  coverage: CoverageScreen,
  series: SeriesScreen,
  notLifted: NotLiftedScreen,
  family: FamilyScreen,
  log: LogScreen,
  signing: SigningScreen,
  variant: VariantScreen,
  pileup: PileupScreen,
} satisfies Record<Place['screen'], unknown>;

/** A sample or a variant is named once, however many screens of it are open. */
function breadcrumbsOf(places: Place[], t: Translate): string[] {
  const shown = places.findLast((place) => 'sample' in place)?.sample;
  // A carrier or an alert can lead to a sample of another project.
  const holdsShown = ({ id }: { id: number }) => !shown || shown.project_id === id;
  const crumbs = places.flatMap((place) => [
    'project' in place && holdsShown(place.project) && { id: 'project', text: place.project.name },
    'sample' in place && { id: 'sample', text: place.sample.name },
    'variant' in place && { id: 'variant', text: formatAllele(place.variant) },
    !['samples', 'variants', 'variant'].includes(place.screen) && {
      id: place.screen,
      text: t(`tui:screen.${place.screen}`),
    },
  ]);
  return [...new Map(crumbs.flatMap((crumb) => (crumb ? [[crumb.id, crumb.text] as const] : []))).values()];
}

function firstPlaces({ hasWork, isNew }: Host): Place[] {
  if (hasWork) return [{ screen: 'projects' }, { screen: 'work' }];
  return isNew ? [{ screen: 'projects' }, { screen: 'start' }] : [{ screen: 'projects' }];
}

export function App({ host, uploads }: { host: Host; uploads: UploadQueue }): ReactNode {
  const { client } = host;
  const { exit } = useApp();
  const [preferences, setPreferences] = useState<Preferences>({
    ...host.preferences,
    language: client.language,
  });
  const [places, setPlaces] = useState<Place[]>(() => firstPlaces(host));
  const [notice, setNotice] = useState<Notice>();
  const [revision, setRevision] = useState(0);
  const [actions, setActions] = useState(0);
  const { language } = client;
  const t = translator(language);
  const dialogs = useDialogs(t);
  const remember = (changed: Preferences) => {
    setPreferences((earlier) => ({ ...earlier, ...changed }));
    host.remember(changed);
  };
  /** Of whoever took the keys last. */
  const keyHandler = useRef<KeyHandler>(undefined);
  const handPress = useCallback<KeyHandler>((press, takeText) => {
    setNotice(undefined);
    keyHandler.current?.(press, takeText);
  }, []);
  const environment: Environment = {
    ...dialogs,
    client,
    language,
    t,
    uploads,
    notice,
    revision,
    preferences,
    remember,
    breadcrumbs: breadcrumbsOf(places, t),
    takeKeys: useCallback((next: KeyHandler) => void (keyHandler.current = next), []),
    act(work) {
      setActions((count) => count + 1);
      void work()
        .then(
          (text) => text && setNotice({ text }),
          (error: unknown) => setNotice({ text: describeError(error, language) ?? '', isError: true }),
        )
        .finally(() => {
          setActions((count) => count - 1);
          setRevision((last) => last + 1);
        });
    },
    tell: (text) => setNotice({ text }),
    open(place) {
      const at = places.findIndex(({ screen }) => screen === place.screen);
      setPlaces([...(at < 0 ? places : places.slice(0, at)), place]);
    },
    back: () => setPlaces(places.slice(0, Math.max(places.length - 1, 1))),
    quit: () =>
      uploads.isBusy
        ? void dialogs.confirm(t('tui:uploads.quit')).then((isSure) => isSure && exit())
        : exit(),
    toggleLanguage() {
      const other = language === 'ru' ? 'en' : 'ru';
      Object.assign(client, { language: other });
      remember({ language: other });
    },
  };
  // The screens underneath stay mounted, so that going back finds the cursor where it was.
  return (
    <EnvironmentContext value={environment}>
      {places.map((place, depth) => {
        const Screen = SCREENS[place.screen] as (props: Place) => ReactNode;
        return (
          <ActiveContext key={depth} value={depth === places.length - 1}>
            <Screen {...place} />
          </ActiveContext>
        );
      })}
      <Keyboard onPress={handPress} isWorking={actions > 0 && !dialogs.dialog} />
    </EnvironmentContext>
  );
}
