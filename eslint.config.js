import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { layersRule } from './scripts/lint/layers.js';

const PLAIN_STATEMENTS = [
  {
    selector:
      ':matches(VariableDeclarator[id.type=ArrayPattern], AssignmentExpression[left.type=ArrayPattern]) > ArrayExpression',
    message: 'Give each value a statement of its own.',
  },
  {
    selector: ':matches(ObjectExpression > SpreadElement, JSXSpreadAttribute) > ObjectExpression',
    message: 'Write the properties out.',
  },
];

const RAW_TRANSACTION = {
  selector: 'CallExpression[callee.property.name=transaction]',
  message: 'Use runChange, which also sends what the change leaves with afterCommit.',
};

const WORK_IN_ROUTE = {
  selector:
    'CallExpression:matches([callee.property.name=/^(selectFrom|insertInto|updateTable|deleteFrom|where|execute.*)$/], [callee.name=/^(runChange|fetchPage)$/])',
  message: 'A route is a permission and a call. Put this among the queries or the rules.',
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
      'no-restricted-syntax': ['error', ...PLAIN_STATEMENTS],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
    },
  },
  {
    files: ['src/server/**'],
    ignores: ['src/server/platform/database/**'],
    rules: { 'no-restricted-syntax': ['error', ...PLAIN_STATEMENTS, RAW_TRANSACTION] },
  },
  {
    files: ['src/server/**/routes.ts'],
    rules: { 'no-restricted-syntax': ['error', ...PLAIN_STATEMENTS, RAW_TRANSACTION, WORK_IN_ROUTE] },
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
