import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each folder of `src` may import. `lazily` allows `import()` and types only, to keep start-up quick. */
const LAYERS = {
  core: { imports: [] },
  genomics: { imports: ['core'] },
  pipeline: { imports: ['genomics', 'core'] },
  server: { imports: ['pipeline', 'genomics', 'core'] },
  cli: { imports: ['core'], lazily: ['server', 'pipeline', 'genomics', 'tui'] },
  tui: { imports: ['core'] },
  web: { imports: ['core'] },
};

const layerOf = (path) => /\/src\/([^/]+)\//.exec(path)?.[1];

/** Judges an import by where it resolves to, so `server/core/` could never be mistaken for `src/core`. */
const layersRule = {
  create(context) {
    const file = new URL(`file://${context.filename}`);
    const own = layerOf(context.filename.slice(import.meta.dirname.length));
    const check = (node, isLazy) => {
      const specifier = node.source?.value;
      if (typeof specifier !== 'string' || !specifier.startsWith('.')) return;
      const path = decodeURI(new URL(specifier, file).pathname).slice(import.meta.dirname.length);
      const target = layerOf(path);
      if (!target || target === own) return;
      const { imports, lazily = [] } = LAYERS[own];
      if (imports.includes(target) || (isLazy && lazily.includes(target))) return;
      const hint = lazily.includes(target) ? ' except with import()' : '';
      context.report({ node, message: `src/${own} may not import src/${target}${hint}.` });
    };
    return {
      ImportDeclaration: (node) => check(node, node.importKind === 'type'),
      ExportNamedDeclaration: (node) => check(node, node.exportKind === 'type'),
      ExportAllDeclaration: (node) => check(node, false),
      ImportExpression: (node) => check(node, true),
    };
  },
};

const forbid = (group, message) => ({
  'no-restricted-imports': ['error', { patterns: [{ group, message }] }],
});

export default typescript.config(
  { ignores: ['dist'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { varya: { rules: { layers: layersRule } } },
    rules: {
      'varya/layers': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
    },
  },
  {
    files: ['src/core/**', 'src/web/**'],
    ignores: ['src/core/node/**'],
    rules: forbid(['node:*', '**/node/*', 'undici', 'conf'], 'This code also runs in the browser.'),
  },
  {
    files: ['src/genomics/**'],
    rules: forbid(
      ['node:child_process', 'node:http', 'node:https', 'execa', 'undici', 'kysely', '@duckdb/*'],
      'Genomics has no HTTP, SQL or child processes.',
    ),
  },
  {
    files: ['src/web/**', 'src/tui/**'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
);
