import { CssBaseline, ThemeProvider } from '@mui/material';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { I18nextProvider } from 'react-i18next';
import { RouterProvider } from 'react-router-dom';
import { i18n } from '../core/i18n/translate.js';
import { savedLanguage, setLanguage } from './app/language.js';
import { queryClient } from './app/queries.js';
import { router } from './app/routes.js';
import { theme } from './app/theme.js';
import { Toasts } from './app/Toasts.js';

const app = (
  <StrictMode>
    <I18nextProvider i18n={i18n}>
      <QueryClientProvider client={queryClient}>
        <ThemeProvider theme={theme}>
          <CssBaseline enableColorScheme />
          <RouterProvider router={router} />
          <Toasts />
        </ThemeProvider>
      </QueryClientProvider>
    </I18nextProvider>
  </StrictMode>
);

// Not awaited: some texts are packed in this very file, and importing them would wait for its end for ever.
void setLanguage(savedLanguage()).then(() =>
  createRoot(document.getElementById('root') ?? document.body).render(app),
);
