// The rule that keeps imports going one way: between the folders of `src`, and between the server's features.
import { dirname, join, relative, sep } from 'node:path';

const SOURCE = join(import.meta.dirname, '../../src');

/**
 * What each folder of `src` may import. `lazily` allows `import()` and types only, to keep start-up quick.
 * @type {Record<string, { imports: string[], lazily?: string[] }>}
 */
const FOLDERS = {
  core: { imports: [] },
  genomics: { imports: ['core'] },
  pipeline: { imports: ['genomics', 'core'] },
  server: { imports: ['pipeline', 'genomics', 'core'] },
  cli: { imports: ['core'], lazily: ['server', 'pipeline', 'genomics', 'tui'] },
  tui: { imports: ['core'] },
  web: { imports: ['core'] },
};

/**
 * The server's layers and the features of each, lowest first. A feature imports only those before it, so none can be in
 * a circle. The files at the top of `src/server` put them together, and may import any.
 */
export const SERVER_LAYERS = {
  platform: [
    'config',
    'clock',
    'log',
    'digest',
    'remembered',
    'errors',
    'caller',
    'accessed-records',
    'file-writers',
    'storage',
    'database',
    'mail',
    'settings',
    'services',
    'events',
    'audit',
    'requests',
    'jobs',
    'home',
    'http',
  ],
  laboratory: [
    'money',
    'organizations',
    'accounts',
    'login',
    'registration',
    'single-sign-on',
    'access',
    'api-tokens',
    'audit-log',
    'references',
    'external-files',
    'attachments',
    'panels',
    'projects',
    'files',
    'storages',
    'samples',
    'sample-import',
    'billing',
    'tasks',
  ],
  results: [
    'parquet',
    'published',
    'stored-reads',
    'genes',
    'analyses',
    'annotation',
    'reference-data',
    'copy-number',
    'coverage',
    'variants',
    'pileup',
    'browser',
    'validations',
    'identity',
    'sample-views',
  ],
  review: [
    'decisions',
    'gene-lists',
    'presets',
    'mutations',
    'old-cases',
    'panel-design',
    'project-views',
    'families',
    'phenotypes',
    'series',
    'cascade',
    'secondary',
    'interpretation',
    'cohort',
    'classification',
  ],
  reporting: ['drafts', 'documents', 'templates', 'alerts', 'checks', 'signing', 'reports', 'work'],
  integrations: ['exports', 'exchange', 'webhooks', 'trash', 'disk', 'backup', 'start', 'system'],
};

const FEATURES = Object.entries(SERVER_LAYERS).flatMap(([layer, names]) =>
  names.map((name) => `${layer}/${name}`),
);

/** @param {string} path */
function placeOf(path) {
  const [folder = '', layer, feature] = relative(SOURCE, path)
    .replace(/\.[jt]sx?$/, '')
    .split(sep);
  return { folder, feature: folder === 'server' && feature ? `${layer}/${feature}` : undefined };
}

/** @param {string} own @param {string} target @param {boolean} isLazy */
function folderProblem(own, target, isLazy) {
  const { imports = [], lazily = [] } = FOLDERS[own] ?? {};
  if (!(target in FOLDERS) || imports.includes(target) || (isLazy && lazily.includes(target)))
    return undefined;
  return `src/${own} may not import src/${target}${lazily.includes(target) ? ' except with import()' : ''}.`;
}

/** @param {string | undefined} own @param {string | undefined} target */
function featureProblem(own, target) {
  const unlisted = [own, target].find((feature) => feature && !FEATURES.includes(feature));
  if (unlisted) return `Give ${unlisted} its place in scripts/lint/layers.js.`;
  if (!own || (target && FEATURES.indexOf(target) <= FEATURES.indexOf(own))) return undefined;
  return `${own} may not import ${target ?? 'the top of src/server'}, which is above it. See docs/architecture.md.`;
}

/** @typedef {{ filename: string, report(fault: { node: object, message: string }): void }} Context */
/** @typedef {{ type: string, source?: { value?: unknown }, importKind?: string, exportKind?: string }} Import */

/** Judges an import by where it resolves to. In the server, types and `import()` count too. */
export const layersRule = {
  /** @param {Context} context */
  create(context) {
    const own = placeOf(context.filename);
    /** @param {Import} node */
    const check = (node) => {
      const isLazy = !node.type.endsWith('Declaration') || (node.importKind ?? node.exportKind) === 'type';
      const specifier = node.source?.value;
      if (typeof specifier !== 'string' || !specifier.startsWith('.')) return;
      const target = placeOf(join(dirname(context.filename), specifier));
      const message =
        target.folder === own.folder
          ? featureProblem(own.feature, target.feature)
          : folderProblem(own.folder, target.folder, isLazy);
      if (message) context.report({ node, message });
    };
    return {
      'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression, TSImportType':
        check,
    };
  },
};
