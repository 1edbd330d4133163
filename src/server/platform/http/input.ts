import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { hasJsonBody, type Endpoint } from '../../../core/contract/endpoint.js';
import { trimStrings, validate } from '../../../core/contract/validation.js';
import { FieldErrors, HttpError } from '../errors.js';

const MAX_BODY_DEPTH = 16;
const BOOLEANS: Record<string, boolean> = { true: true, 1: true, false: false, 0: false };

/** A path or query holds only text; the schema says what it stands for. What does not convert is left to fail. */
function fromText(schema: z.core.$ZodType, text: string): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodNullable) {
    return fromText(schema.unwrap(), text);
  }
  if (schema instanceof z.ZodArray)
    return text.split(',').map((item) => fromText(schema.element, item.trim()));
  if (schema instanceof z.ZodNumber)
    return /^-?\d+([.,]\d+)?$/.test(text) ? Number(text.replace(',', '.')) : text;
  if (schema instanceof z.ZodBoolean) return Object.hasOwn(BOOLEANS, text) ? BOOLEANS[text] : text;
  return text;
}

function typedFields({ input }: Endpoint, texts: Record<string, string | string[]>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries<z.core.$ZodType>(input.shape).flatMap(([name, schema]) => {
      const text = [texts[name] ?? []].flat().join(',').trim();
      return text === '' ? [] : [[name, fromText(schema, text)]];
    }),
  );
}

/** PostgreSQL can store no NUL, and no input of ours nests deeply. */
function isStorable(value: unknown, depth = 0): boolean {
  if (typeof value === 'string') return !value.includes('\0') && !/\p{Surrogate}/u.test(value);
  if (typeof value !== 'object' || value === null) return true;
  return (
    depth < MAX_BODY_DEPTH &&
    Object.entries(value).every((entry) => entry.every((item) => isStorable(item, depth + 1)))
  );
}

/** The request's input, trimmed and checked against the contract. */
export function readInput(endpoint: Endpoint, request: FastifyRequest): Record<string, unknown> {
  const rest = hasJsonBody(endpoint)
    ? (request.body ?? {})
    : typedFields(endpoint, request.query as Record<string, string>);
  const input = { ...rest, ...typedFields(endpoint, request.params as Record<string, string>) };
  const isObject = typeof rest === 'object' && Object.getPrototypeOf(rest) === Object.prototype;
  if (!isObject || !isStorable(input)) throw new HttpError(400, 'server:request.unreadable');
  const result = validate(endpoint.input, trimStrings(input));
  if (result.problems) throw new FieldErrors(result.problems);
  return result.value;
}
