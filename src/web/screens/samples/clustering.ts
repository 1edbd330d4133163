import type { NavigateFunction } from 'react-router-dom';
import { t } from '../../app/language.js';
import type { Action } from '../../components/ActionMenu.js';
import type { Ticked } from '../../components/selection.js';
import { usableSamples } from './bulk-actions.js';

export const clusterPath = (projectId: number): string => `/projects/${projectId}/samples/table-mode`;

/** Opens the cluster table of the ticked samples, or with none ticked of the whole project. */
export function clustering(projectId: number, items: Ticked[], navigate: NavigateFunction): Action {
  return {
    label: t('web:cluster.title'),
    async run() {
      if (items.length === 0) return navigate(clusterPath(projectId));
      const samples = await usableSamples({ kind: 'samples', items }, true);
      if (samples) await navigate(`${clusterPath(projectId)}?samples=${samples.map(({ id }) => id).join()}`);
    },
  };
}
