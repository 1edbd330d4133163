import { LinearProgress } from '@mui/material';
import type { ComponentType, ReactNode } from 'react';
import { createBrowserRouter, Navigate, useParams, type RouteObject } from 'react-router-dom';
import { TIMING } from '../../core/contract/limits.js';
import { SIGN_ON_PATH } from '../../core/contract/single-sign-on.js';
import { VaryaError } from '../../core/errors.js';
import { LoginScreen, SignOnScreen } from '../screens/login/LoginScreen.js';
import { Crashed } from './Crashed.js';
import { loadAllTexts } from './language.js';
import { PATHS } from './paths.js';

const SCREENS = import.meta.glob<Record<string, ComponentType>>([
  '../screens/*/*Screen.tsx',
  '!../screens/login/*',
]);

const isId = (text = '') => /^[1-9]\d{0,8}$/.test(text);

/** A request for code that hangs would leave the page waiting for ever. */
function inTime<Loaded>(loading: Promise<Loaded>): Promise<Loaded> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new VaryaError('web:screenNotLoaded')), TIMING.chunkTimeoutMs);
    void loading
      .then(resolve, () => reject(new VaryaError('web:screenNotLoaded')))
      .finally(() => clearTimeout(timer));
  });
}

/** A screen loads on demand. It starts afresh when its ids change, and an id that is not a number leads home. */
function screen([path, name]: [string, string]): RouteObject {
  return {
    path,
    async lazy() {
      const Screen = (await inTime(SCREENS[`../screens/${name}Screen.tsx`]!()))[
        `${name.split('/')[1]}Screen`
      ]!;
      function Component(): ReactNode {
        const { tab: _, variantId, ...ids } = useParams();
        const numbers = Object.values(ids);
        return numbers.every(isId) ? (
          <Screen key={[...numbers, variantId].join()} />
        ) : (
          <Navigate to="/" replace />
        );
      }
      return { Component };
    },
  };
}

export const router = createBrowserRouter([
  {
    errorElement: <Crashed />,
    hydrateFallbackElement: <LinearProgress aria-hidden />,
    children: [
      { path: '/', element: <LoginScreen /> },
      { path: SIGN_ON_PATH, element: <SignOnScreen /> },
      {
        lazy: async () => {
          const [{ Shell }] = await inTime(Promise.all([import('./Shell.js'), loadAllTexts()]));
          return { Component: Shell };
        },
        children: Object.entries(PATHS).map(screen),
      },
      { path: '*', element: <Navigate to="/" replace /> },
    ],
  },
]);
