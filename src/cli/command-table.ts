import type { DefineCommand } from './context.js';

type Load = () => Promise<{ define: DefineCommand }>;

/**
 * Every command, in the order of `--help`. A noun holds its verbs. Only the command that is named gets
 * loaded. Its texts are in `locales/<language>/commands/<name>.json`, with `summary` and `example` among them.
 */
export const COMMANDS: Record<string, Load | Record<string, Load>> = {
  // The main job
  run: () => import('./commands/run.js'),
  serve: () => import('./commands/serve.js'),
  tui: () => import('./commands/tui.js'),

  // Samples on a server
  login: () => import('./commands/login.js'),
  logout: () => import('./commands/logout.js'),
  upload: () => import('./commands/upload.js'),
  import: () => import('./commands/import.js'),
  analyze: () => import('./commands/analyze.js'),
  reannotate: () => import('./commands/reannotate.js'),
  export: () => import('./commands/export.js'),
  coverage: () => import('./commands/coverage.js'),
  identity: () => import('./commands/identity.js'),
  validate: () => import('./commands/validate.js'),
  variants: { list: () => import('./commands/variants/list.js') },

  // Files, with no server
  annotate: () => import('./commands/annotate.js'),
  inspect: () => import('./commands/inspect.js'),
  resolve: () => import('./commands/resolve.js'),

  // Reference data
  reference: {
    list: () => import('./commands/reference/list.js'),
    fetch: () => import('./commands/reference/fetch.js'),
    add: () => import('./commands/reference/add.js'),
    update: () => import('./commands/reference/update.js'),
    remove: () => import('./commands/reference/remove.js'),
  },

  // The installation
  setup: () => import('./commands/setup.js'),
  backup: () => import('./commands/backup.js'),
  restore: () => import('./commands/restore.js'),
  verify: () => import('./commands/verify.js'),
};
