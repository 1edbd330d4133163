import fc from 'fast-check';
import { HOSTILE_TEXTS } from './hostile.js';

const ODD_NUMBERS = [0, -1, 0.5, 2 ** 31, 2 ** 53, 1e308];
const ODD_TEXTS = [...HOSTILE_TEXTS, '', ' ', '\0', '\uD800', '😀', 'я'.repeat(200), '0000-00-00', '-', '.'];
const ANYTHING = fc.constantFrom(null, true, [], {}, [[]], [null], ...ODD_NUMBERS, ...ODD_TEXTS);

const mostly = (weight, arbitrary, other) => fc.oneof({ weight, arbitrary }, { weight: 1, arbitrary: other });

function numbers({ type, minimum = -1000, maximum = 1000 }) {
  const near = [minimum, minimum + 1, 1, 2, 3].filter((value) => value >= minimum && value <= maximum);
  const edges = [minimum, maximum, ...(type === 'number' ? [(minimum + maximum) / 3, 1e-7] : [])];
  return mostly(3, fc.constantFrom(...near), fc.constantFrom(...edges));
}

function texts({ format, pattern, maxLength = 5000 }) {
  if (format === 'date') return fc.constantFrom('2026-02-01', '0000-01-01', '9999-12-31');
  if (format === 'date-time') return fc.constantFrom('2036-02-01T00:00:00Z', '9999-12-31T23:59:59Z');
  if (format === 'email') return fc.constantFrom('a@example.org', "o'b+%_@example.org");
  if (format === 'uuid') return fc.uuid();
  if (pattern && !/\\p|\(\?[=!<]/.test(pattern)) return fc.stringMatching(new RegExp(pattern));
  return fc.oneof(
    fc.stringMatching(/^[a-z]{8,12}$/),
    fc.constantFrom(...HOSTILE_TEXTS, 'я'.repeat(Math.min(maxLength, 30_000))),
    fc.string({ unit: 'grapheme', maxLength: 8 }),
  );
}

function fitting(schema, known) {
  const options = schema.anyOf ?? schema.oneOf;
  if ('const' in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (options) return fc.oneof(...options.map((option) => fitting(option, known)));
  if (schema.type === 'null') return fc.constant(null);
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'string') return texts(schema);
  if (schema.type === 'integer' || schema.type === 'number') return numbers(schema);
  if (schema.prefixItems) return fc.tuple(...schema.prefixItems.map((item) => valuesOf(item, known)));
  if (schema.type === 'array')
    return fc.array(valuesOf(schema.items ?? {}, known), { minLength: schema.minItems ?? 0, maxLength: 3 });
  if (schema.properties) return objects(schema, known);
  return schema.additionalProperties
    ? fc.dictionary(
        fitting(schema.propertyNames ?? { type: 'string' }, known),
        valuesOf(schema.additionalProperties, known),
        { maxKeys: 2 },
      )
    : ANYTHING;
}

/** About two optional fields at a time, since with more nearly every request would be refused for one of them. */
function objects({ properties, required = [] }, known) {
  const optionalCount = Object.keys(properties).length - required.length;
  const fields = Object.entries(properties).map(([name, schema]) => {
    const given = known(name, schema);
    const any = valuesOf(schema, known);
    const values = given ? mostly(8, fc.constantFrom(...given), any) : any;
    const absences = Math.ceil(optionalCount / 2);
    return [name, required.includes(name) ? values : mostly(absences, fc.constant(undefined), values)];
  });
  return fc.record(Object.fromEntries(fields));
}

/**
 * Values for a JSON Schema: most fit it, at its edges and with hostile text, and some do not. `known` gives a field's
 * values that name real things, without which a request gets no further than a 404.
 */
export const valuesOf = (schema, known: (name: string, schema) => unknown[] | undefined) =>
  mostly(12, fitting(schema, known), ANYTHING);
