import type { z } from 'zod';
import { InputError } from '../../../core/errors.js';
import type { Message, MessageKey } from '../../../core/i18n/translate.js';
import { ruleSetSchema, type RuleSet } from '../../../core/variants/rule-set.js';

function causeOf(issue: z.core.$ZodIssue): Message {
  if (issue.message.startsWith('rules:')) return { key: issue.message as MessageKey };
  switch (issue.code) {
    case 'unrecognized_keys':
      return { key: 'rules:bad.field', params: { names: issue.keys.join(', ').slice(0, 200) } };
    case 'invalid_key':
      return { key: 'rules:bad.field', params: { names: String(issue.path.at(-1)).slice(0, 200) } };
    case 'invalid_value':
      return { key: 'rules:bad.choice', params: { values: issue.values.join(', ') } };
    case 'too_big':
      return { key: 'rules:bad.tooBig', params: { limit: Number(issue.maximum) } };
    case 'too_small':
      return { key: 'rules:bad.tooSmall', params: { limit: Number(issue.minimum) } };
    default:
      return { key: 'rules:bad.type', params: { type: issue.code === 'invalid_type' ? issue.expected : '' } };
  }
}

/** A misspelt field is refused, since passing it over would silently leave the general rule in force. */
export function parseRuleSet(text: string, file: string): RuleSet {
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    if (position === undefined) throw new InputError('rules:notJson', { file });
    throw new InputError('rules:brokenJson', {
      file,
      line: text.slice(0, Number(position)).split('\n').length,
    });
  }
  const { data, error } = ruleSetSchema.safeParse(json);
  if (data) return data;
  const issue = error.issues[0]!;
  const params = { file, place: issue.path.join('.').slice(0, 200), cause: causeOf(issue) };
  throw new InputError(issue.path.length > 0 ? 'rules:badField' : 'rules:badFile', params);
}
