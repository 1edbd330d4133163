import type { Command } from 'commander';
import type { MessageKey } from '../core/i18n/translate.js';
import type { DefineCommand } from './context.js';

/** A file exports one command as `define`, or all of a noun's as `verbs`. */
type Load = () => Promise<{ define: DefineCommand } | { verbs: Record<string, DefineCommand> }>;
export type Entry = Load | Record<string, Load>;

/** What the keys of a command's texts begin with: `commands/run:`, or for a verb `commands/samples:list.`. */
export function textsOf(command: Command): MessageKey {
  const noun = command.parent?.parent && command.parent.name();
  return noun ? `commands/${noun}:${command.name()}.` : `commands/${command.name()}:`;
}

/**
 * Every command, in the groups and order of `--help`. A noun holds its verbs. Only the command that is named gets
 * loaded. Its texts are in `locales/<language>/commands/<name>.json`, with `summary` and `example` among them.
 */
export const COMMANDS: Record<string, Record<string, Entry>> = {
  main: {
    init: () => import('./commands/init.js'),
    run: () => import('./commands/run.js'),
    serve: () => import('./commands/serve.js'),
    tui: () => import('./commands/tui.js'),
  },
  samples: {
    login: () => import('./commands/login.js'),
    logout: () => import('./commands/logout.js'),
    upload: () => import('./commands/upload.js'),
    watch: () => import('./commands/watch.js'),
    import: () => import('./commands/import.js'),
    analyze: () => import('./commands/analyze.js'),
    reannotate: () => import('./commands/reannotate.js'),
    download: () => import('./commands/download.js'),
    identity: () => import('./commands/identity.js'),
    validate: () => import('./commands/validate.js'),
  },
  objects: {
    projects: () => import('./commands/projects.js'),
    samples: () => import('./commands/samples.js'),
    work: () => import('./commands/work.js'),
    variants: () => import('./commands/variants.js'),
    reports: () => import('./commands/reports.js'),
    exports: () => import('./commands/exports.js'),
    files: () => import('./commands/files.js'),
    disk: () => import('./commands/disk.js'),
    storages: () => import('./commands/storages.js'),
    databases: () => import('./commands/databases.js'),
    mutations: () => import('./commands/mutations.js'),
    'gene-lists': () => import('./commands/gene-lists.js'),
    phenotypes: () => import('./commands/phenotypes.js'),
    presets: () => import('./commands/presets.js'),
    rules: () => import('./commands/rules.js'),
    alerts: () => import('./commands/alerts.js'),
    panels: () => import('./commands/panels.js'),
    users: () => import('./commands/users.js'),
    balance: () => import('./commands/balance.js'),
    audit: () => import('./commands/audit.js'),
    tokens: () => import('./commands/tokens.js'),
    webhooks: () => import('./commands/webhooks.js'),
    servers: () => import('./commands/servers.js'),
    api: () => import('./commands/api.js'),
  },
  files: {
    annotate: () => import('./commands/annotate.js'),
    cnv: () => import('./commands/cnv.js'),
    inspect: () => import('./commands/inspect.js'),
    resolve: () => import('./commands/resolve.js'),
  },
  installation: {
    reference: {
      list: () => import('./commands/reference/list.js'),
      fetch: () => import('./commands/reference/fetch.js'),
      add: () => import('./commands/reference/add.js'),
      update: () => import('./commands/reference/update.js'),
      pack: () => import('./commands/reference/pack.js'),
      install: () => import('./commands/reference/install.js'),
      remove: () => import('./commands/reference/remove.js'),
    },
    doctor: () => import('./commands/doctor.js'),
    completion: () => import('./commands/completion.js'),
    setup: () => import('./commands/setup.js'),
    bundle: () => import('./commands/bundle.js'),
    backup: () => import('./commands/backup.js'),
    restore: () => import('./commands/restore.js'),
    verify: () => import('./commands/verify.js'),
  },
};
