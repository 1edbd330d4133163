import { AUDIT_ACTIONS, type AuditAction, type AuditEvent } from '../../core/contract/audit.js';
import { PERIODS, type Period } from '../../core/periods.js';
import { requireProject, requireSample, requireUser } from '../find.js';
import { fields } from '../output/fields.js';
import { printPages } from '../output/table.js';
import { LISTING, oneOf, verb, type Listing } from '../verb.js';

interface Asked extends Listing {
  user?: string;
  project?: string;
  sample?: string;
  action?: AuditAction;
  period?: Period;
}

export const verbs = {
  list: verb<Asked>(
    [
      '--user <email>',
      '--project <name>',
      '--sample <name>',
      oneOf('--action <action>', AUDIT_ACTIONS),
      oneOf('--period <period>', PERIODS),
      ...LISTING,
    ],
    async (connected, asked) => {
      const { api, t } = connected;
      const user = asked.user === undefined ? undefined : await requireUser(connected, asked.user);
      const project =
        asked.project === undefined ? undefined : await requireProject(connected, asked.project);
      const sample =
        asked.sample === undefined ? undefined : await requireSample(connected, asked.sample, project);
      const query = {
        user_id: user?.id,
        project_id: project?.id,
        sample_id: sample?.id,
        action: asked.action && [asked.action],
        period: asked.period,
        utc_offset: -new Date().getTimezoneOffset(),
        search: asked.search,
      };
      await printPages(
        connected,
        // Oldest first, so that new events do not shift the pages.
        (page) => api.audit.list({ ...query, ...page, ordering: 'id' }),
        fields<AuditEvent>(connected, [
          'id',
          'created',
          { key: 'description', label: t('commands/audit:list.event') },
        ]),
      );
    },
  ),
};
