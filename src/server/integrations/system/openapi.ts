import { z } from 'zod';
import { API_PREFIX, hasJsonBody, pathFields, type Endpoint } from '../../../core/contract/endpoint.js';
import { allEndpoints } from '../../../core/contract/index.js';
import { VERSION } from '../../../core/node/package.js';

const BYTES = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } };

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

const asJson = (schema: object) => ({ 'application/json': { schema } });

function describeInput(endpoint: Endpoint): object {
  const { properties = {}, required = [] } = jsonSchema(endpoint.input, 'input');
  const isParameter = (name: string) => pathFields(endpoint).includes(name) || !hasJsonBody(endpoint);
  const fields = Object.entries(properties);
  const parameters = fields
    .filter(([name]) => isParameter(name))
    .map(([name, schema]) => ({
      name,
      in: pathFields(endpoint).includes(name) ? 'path' : 'query',
      required: required.includes(name),
      // Lists are joined by commas.
      explode: false,
      schema,
    }));
  if (endpoint.sendsFile) return { parameters, requestBody: { required: true, content: BYTES } };
  if (!hasJsonBody(endpoint)) return { parameters };
  const body = {
    type: 'object',
    properties: Object.fromEntries(fields.filter(([name]) => !isParameter(name))),
    required: required.filter((name) => !isParameter(name)),
  };
  return { parameters, requestBody: { content: asJson(body) } };
}

/** The contract as an OpenAPI 3.1 document. */
export function openApiDocument(): Record<string, unknown> {
  const paths: Record<string, Record<string, object>> = {};
  for (const { group, name, endpoint } of allEndpoints()) {
    const { output, access } = endpoint;
    (paths[API_PREFIX + endpoint.path] ??= {})[endpoint.method.toLowerCase()] = {
      operationId: `${group}.${name}`,
      tags: [group],
      summary: endpoint.summary,
      security: access === 'public' || access === 'signed' ? [] : [{ bearer: [] }],
      'x-access': access,
      ...describeInput(endpoint),
      responses: {
        200: {
          description: 'Done',
          content: output === 'file' ? BYTES : asJson(jsonSchema(output, 'output')),
        },
        default: { $ref: '#/components/responses/Error' },
      },
    };
  }
  const error = z.union([
    z.object({ detail: z.string(), code: z.string() }),
    z.record(z.string(), z.array(z.string())),
  ]);
  return {
    openapi: '3.1.0',
    info: { title: 'Varya', version: VERSION },
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      responses: {
        Error: {
          description: 'A reason, or messages by field',
          content: asJson(jsonSchema(error, 'output')),
        },
      },
    },
  };
}
