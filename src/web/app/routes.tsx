import { LinearProgress } from '@mui/material';
import type { ComponentType, ReactNode } from 'react';
import { createBrowserRouter, Navigate, useParams, type RouteObject } from 'react-router-dom';
import { LoginScreen } from '../screens/login/LoginScreen.js';
import { Crashed } from './Crashed.js';
import { Shell } from './Shell.js';

const isId = (text = '') => /^[1-9]\d{0,8}$/.test(text);

/** A screen loads on demand. It starts afresh when its ids change, and an id that is not a number leads home. */
function screen(path: string, load: () => Promise<ComponentType>): RouteObject {
  return {
    path,
    async lazy() {
      const Screen = await load();
      function Component(): ReactNode {
        const ids = Object.values(useParams());
        return ids.every(isId) ? <Screen key={ids.join()} /> : <Navigate to="/" replace />;
      }
      return { Component };
    },
  };
}

export const router = createBrowserRouter([
  {
    errorElement: <Crashed />,
    hydrateFallbackElement: <LinearProgress />,
    children: [
      { path: '/', element: <LoginScreen /> },
      {
        element: <Shell />,
        children: [
          screen(
            '/projects',
            async () => (await import('../screens/projects/ProjectsScreen.js')).ProjectsScreen,
          ),
          screen(
            '/projects/:projectId/samples',
            async () => (await import('../screens/samples/SamplesScreen.js')).SamplesScreen,
          ),
          screen(
            '/projects/:projectId/samples/:sampleId/variants',
            async () => (await import('../screens/variants/VariantsScreen.js')).VariantsScreen,
          ),
        ],
      },
      { path: '*', element: <Navigate to="/" replace /> },
    ],
  },
]);
