import { Button } from '@mui/material';
import type { ReactNode } from 'react';
import { setLanguage, useLanguage } from '../app/language.js';

/** Names the other language in that language, so that it can be found by someone who cannot read this one. */
export function LanguageToggle(): ReactNode {
  const other = useLanguage().language === 'ru' ? 'en' : 'ru';
  return (
    <Button color="inherit" lang={other} onClick={() => void setLanguage(other)}>
      {{ en: 'English', ru: 'Русский' }[other]}
    </Button>
  );
}
