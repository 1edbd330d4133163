import { useApp } from 'ink';
import { useState, type ReactNode } from 'react';
import { translator, type Language } from '../core/i18n/translate.js';
import type { VaryaClient } from '../core/sdk/client.js';
import { EnvironmentContext, type Environment, type Place } from './environment.js';
import { ProjectsScreen } from './screens/ProjectsScreen.js';
import { SamplesScreen } from './screens/SamplesScreen.js';
import { VariantsScreen } from './screens/VariantsScreen.js';

interface Props {
  client: VaryaClient;
  onLanguageChange?(language: Language): void;
}

function Screen({ place, isActive }: { place: Place; isActive: boolean }): ReactNode {
  if (place.screen === 'projects') return <ProjectsScreen isActive={isActive} />;
  if (place.screen === 'samples') return <SamplesScreen isActive={isActive} project={place.project} />;
  return <VariantsScreen isActive={isActive} sample={place.sample} />;
}

export function App({ client, onLanguageChange }: Props): ReactNode {
  const { exit } = useApp();
  const [language, setLanguage] = useState(client.language);
  const [places, setPlaces] = useState<Place[]>([{ screen: 'projects' }]);
  const t = translator(language);
  const environment: Environment = {
    client,
    language,
    t,
    breadcrumbs: places.map((place) =>
      'project' in place ? place.project.name : 'sample' in place ? place.sample.name : t('tui:projects'),
    ),
    open: (place) => setPlaces([...places, place]),
    back: () => setPlaces(places.slice(0, Math.max(places.length - 1, 1))),
    quit: () => exit(),
    toggleLanguage() {
      const other = language === 'ru' ? 'en' : 'ru';
      Object.assign(client, { language: other });
      setLanguage(other);
      onLanguageChange?.(other);
    },
  };
  // The screens underneath stay mounted, so that going back finds the cursor where it was.
  return (
    <EnvironmentContext value={environment}>
      {places.map((place, depth) => (
        <Screen key={depth} place={place} isActive={depth === places.length - 1} />
      ))}
    </EnvironmentContext>
  );
}
