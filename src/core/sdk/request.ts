import { API_PREFIX, hasJsonBody, pathFields, type Endpoint } from '../contract/endpoint.js';
import { trimStrings } from '../contract/validation.js';

/** Empty means null, undefined, NaN, '' or an empty list. 0 and false are values. */
function queryValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(queryValue).filter(Boolean).join(',');
  return value == null || Number.isNaN(value) ? '' : String(value);
}

/** Where an input goes: into the path, and then the JSON body or the query. */
export function encodeRequest(endpoint: Endpoint, input: object): { path: string; json?: string } {
  const rest: Record<string, unknown> = { ...trimStrings(input) };
  let path = API_PREFIX + endpoint.path;
  for (const field of pathFields(endpoint)) {
    path = path.replace(`{${field}}`, encodeURIComponent(String(rest[field])));
    delete rest[field];
  }
  // A body keeps null and '', which is how a field is cleared.
  if (hasJsonBody(endpoint)) return { path, json: JSON.stringify(rest) };

  const pairs = Object.entries(rest).map(([name, value]): [string, string] => [name, queryValue(value)]);
  const query = new URLSearchParams(pairs.filter(([, value]) => value !== '')).toString();
  return { path: query ? `${path}?${query}` : path };
}
