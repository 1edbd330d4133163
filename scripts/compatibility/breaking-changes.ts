// Compares two JSON schemas from the side of a caller who was written for the older one.

export interface Schema {
  type?: string | string[];
  enum?: readonly unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema | boolean;
  prefixItems?: Schema[];
  [keyword: string]: unknown;
}

/** What the caller sends may only widen. What it gets may only narrow, but for new fields and new enum values. */
export type Side = 'input' | 'output';

const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];

function alternativesOf(schema: Schema): Schema[] {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternativesOf) ?? [schema];
}

const valuesOf = (schema: Schema) => schema.enum ?? ('const' in schema ? [schema.const] : undefined);
const holds = (wide: Schema, narrow: Schema) =>
  !wide.type || wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer');

function tightenings(was: Schema, now: Schema): string[] {
  const bound = (schema: Schema, name: string, none: number) => Number(schema[name] ?? none);
  return [
    ...LOWER_BOUNDS.filter((name) => bound(now, name, -Infinity) > bound(was, name, -Infinity)),
    ...UPPER_BOUNDS.filter((name) => bound(now, name, Infinity) < bound(was, name, Infinity)),
    ...['pattern', 'format'].filter((name) => name in now && now[name] !== was[name]),
    ...(valuesOf(now) && !valuesOf(was) ? ['enum'] : []),
  ].map((name) => `has a tighter ${name}`);
}

function inFields(was: Schema, now: Schema, side: Side, at: string): string[] {
  const [before, after] = [was.required ?? [], now.required ?? []];
  const demands =
    side === 'input'
      ? after.filter((name) => !before.includes(name)).map((name) => `${at} > ${name} is now required`)
      : before
          .filter((name) => !after.includes(name) && now.properties?.[name])
          .map((name) => `${at} > ${name} may now be absent`);
  const fields = Object.entries(was.properties ?? {}).flatMap(([name, field]) => {
    const current = now.properties?.[name];
    return current ? breakingChanges(field, current, side, `${at} > ${name}`) : `${at} > ${name} is gone`;
  });
  const contents = [
    [was.items, now.items],
    [was.additionalProperties, now.additionalProperties],
    ...(was.prefixItems ?? []).map((item, index) => [item, now.prefixItems?.[index]]),
  ].flatMap(([old, current]) =>
    typeof old === 'object'
      ? breakingChanges(old, typeof current === 'object' ? current : {}, side, `${at}[]`)
      : [],
  );
  return [...demands, ...fields, ...contents];
}

function inAlternative(was: Schema, now: Schema, side: Side, at: string): string[] {
  const lost = valuesOf(was)?.filter((value) => valuesOf(now)?.includes(value) === false) ?? [];
  const changes = [
    ...lost.map((value) => `has lost the value ${JSON.stringify(value)}`),
    ...(side === 'input' ? tightenings(was, now) : []),
  ];
  return [...changes.map((change) => `${at} ${change}`), ...inFields(was, now, side, at)];
}

/** A sentence for each change that could break the caller. `at` names the schema. */
export function breakingChanges(was: Schema, now: Schema, side: Side, at: string): string[] {
  const isInput = side === 'input';
  const [narrow, wide] = isInput ? [was, now] : [now, was];
  const changes = alternativesOf(narrow).flatMap((one) => {
    const fits = alternativesOf(wide)
      .filter((other) => holds(other, one))
      .map((other) => (isInput ? inAlternative(one, other, side, at) : inAlternative(other, one, side, at)));
    const best = fits.sort((a, b) => a.length - b.length)[0];
    return best ?? `${at} ${isInput ? 'no longer takes' : 'may now be'} ${String(one.type ?? 'anything')}`;
  });
  const hasNewDefault = 'default' in was && JSON.stringify(was.default) !== JSON.stringify(now.default);
  return isInput && hasNewDefault ? [...changes, `${at} has another default`] : changes;
}
