// What scripts outside the project can depend on. Each part is compared as a JSON schema.
import { join } from 'node:path';
import type { Command } from 'commander';
import ts from 'typescript';
import { PACKAGE_ROOT } from '../../src/core/node/package.js';
import { leavesOf, pathOf, programIn } from '../describe-commands.js';
import { breakingChanges, type Schema } from './breaking-changes.js';

export type Schemas = Record<string, Schema>;

const objectOf = (fields: [name: string, schema: Schema, isRequired: boolean][]): Schema => ({
  properties: Object.fromEntries(fields.map(([name, schema]) => [name, schema])),
  required: fields.filter(([, , isRequired]) => isRequired).map(([name]) => name),
});

/** An argument is known by its place, and a flag by each of its spellings. */
export function describeCommand({ registeredArguments, options }: Command): Schema {
  const value = (each: { argChoices?: string[]; defaultValue?: unknown; variadic: boolean }): Schema => {
    const one = { type: 'string', enum: each.argChoices };
    return { ...(each.variadic ? { anyOf: [one, { type: 'array' }] } : one), default: each.defaultValue };
  };
  const schema = objectOf(
    [
      ...registeredArguments.map((each, at) => [`argument ${at + 1}`, value(each), each.required] as const),
      ...options.flatMap((each) =>
        [each.long, each.short]
          .filter((flag) => flag !== undefined)
          .map((flag) => {
            const takes = each.required || each.optional ? value(each) : { type: 'boolean' };
            return [flag, takes, each.mandatory && flag === each.long] as const;
          }),
      ),
    ].map((field) => [...field]),
  );
  // Drops what is undefined, as the recording does.
  return JSON.parse(JSON.stringify(schema));
}

export async function cliSurface(): Promise<Schemas> {
  const program = await programIn('en');
  return Object.fromEntries(
    [program, ...leavesOf(program)].map((each) => [pathOf(each), describeCommand(each)]),
  );
}

const SDK_ENTRIES = { varya: 'src/core/index.ts', 'varya/node': 'src/core/node/index.ts' };

/** Each export with the names of its public members. The types of the calls are the OpenAPI document's. */
export function sdkSurface(): Schemas {
  const files = Object.values(SDK_ENTRIES).map((path) => join(PACKAGE_ROOT, path));
  const options = { module: ts.ModuleKind.NodeNext, lib: ['lib.es2023.d.ts'], types: [], strict: true };
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  const isOurs = (member: ts.Symbol) =>
    member.declarations?.some(
      (declaration) =>
        !declaration.getSourceFile().isDeclarationFile &&
        !(ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier),
    );

  function describe(exported: ts.Symbol): Schema {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const isType = symbol.flags & ts.SymbolFlags.Type;
    const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
    const members = checker.getPropertiesOfType(type).filter(isOurs);
    const names = [
      ...(symbol.flags & ts.SymbolFlags.Value ? ['(value)'] : []),
      ...(isType ? ['(type)'] : []),
      ...members.map(({ name }) => name).filter((name) => !name.startsWith('__@')),
    ];
    return { properties: Object.fromEntries(names.sort().map((name) => [name, {}])) };
  }

  return Object.fromEntries(
    Object.keys(SDK_ENTRIES).flatMap((entry, at) =>
      checker
        .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(files[at]!)!)!)
        .map((each) => [`${entry}: ${each.name}`, describe(each)]),
    ),
  );
}

type Content = Record<string, { schema: Schema }>;

interface Operation {
  operationId: string;
  'x-access': string | string[];
  parameters: { name: string; in: string; required: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: { 200: { content: Content } };
}

export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
}

function operationsOf({ paths }: OpenApi, describe: (operation: Operation) => Schema): Schemas {
  return Object.fromEntries(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, each]) => [`${method.toUpperCase()} ${path}`, describe(each)]),
    ),
  );
}

const bodiesOf = (content: Content = {}) =>
  Object.entries(content).map(([kind, { schema }]): [string, Schema, boolean] => [kind, schema, false]);

const requestOf = (operation: Operation): Schema =>
  objectOf([
    // The id is also the SDK's name for the call.
    ['operationId', { const: operation.operationId }, false],
    ['access', { enum: [operation['x-access']].flat() }, false],
    ...operation.parameters.map((each): [string, Schema, boolean] => [each.name, each.schema, each.required]),
    ...bodiesOf(operation.requestBody?.content),
  ]);

const replyOf = (operation: Operation): Schema => objectOf(bodiesOf(operation.responses[200].content));

export const cliBreaks = (was: Schemas, now: Schemas): string[] =>
  breakingChanges({ properties: was }, { properties: now }, 'input', 'CLI');

export const sdkBreaks = (was: Schemas, now: Schemas): string[] =>
  breakingChanges({ properties: was }, { properties: now }, 'output', 'SDK');

export function apiBreaks(was: OpenApi, now: OpenApi): string[] {
  const all = (document: OpenApi, describe: typeof requestOf) => ({
    properties: operationsOf(document, describe),
  });
  return [
    ...breakingChanges(all(was, requestOf), all(now, requestOf), 'input', 'Request'),
    ...breakingChanges(all(was, replyOf), all(now, replyOf), 'output', 'Reply'),
  ];
}
