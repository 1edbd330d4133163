// An event in words. A call's text is `audit:did.<operation>`; one that has none is told by its action.
import { formatRoubles } from '../../../core/format/values.js';
import {
  hasText,
  translator,
  type Language,
  type MessageKey,
  type Translate,
} from '../../../core/i18n/translate.js';
import { objectIdOf } from '../../platform/audit/objects.js';
import type { BareEvent, EventNames } from './names.js';

const BY_SERVER = ['trash.expire', 'disk.expire', 'references.reannotate', 'references.fetchForPanels'];

const asText = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined);

/** The address is always there: people choose their own names, and two may share one. */
const personOf = (email: string, name?: string) => (name ? `${name} (${email})` : email);

function whoOf(
  { user, acting_user, is_local, operation }: BareEvent,
  names: EventNames,
  t: Translate,
): string {
  if (!user) return t(BY_SERVER.includes(operation) ? 'audit:who.server' : 'audit:who.unknown');
  const person = personOf(user.email, names.user);
  if (acting_user)
    return t('audit:who.actingAs', { staff: personOf(acting_user.email, names.actingUser), user: person });
  return is_local ? t('audit:who.local', { user: person }) : person;
}

/** Endings of the keys of closer texts, which a call may have for these cases. */
function casesOf({ action, sample_id, details }: BareEvent): string[] {
  const holds = {
    failed: action === 'login_failed',
    opened: action === 'opened',
    included: details.in_report === true,
    excluded: details.in_report === false,
    undone: details.dismissed === false,
    renewed: details.renew === true,
    forever: details.days === null,
    ofSample: sample_id !== null,
  };
  return Object.entries(holds).flatMap(([name, isSo]) => (isSo ? `_${name}` : []));
}

function placesOf({ project_id, sample_id }: BareEvent, names: EventNames, t: Translate) {
  const nameOf = (id: number | null, name?: string) => {
    if (id === null) return t('audit:name.unknown');
    return name === undefined ? t('audit:name.purged', { id }) : t('audit:name.quoted', { name });
  };
  const project = nameOf(project_id, names.project);
  const sample = t('audit:name.inProject', { sample: nameOf(sample_id, names.sample), project });
  const subject =
    sample_id === null ? t('audit:name.project', { project }) : t('audit:name.sample', { sample });
  return { project, sample, subject };
}

function thingsOf({ details }: BareEvent, names: EventNames, language: Language) {
  const t = translator(language);
  const quoted = (name?: string) => (name === undefined ? undefined : t('audit:name.quoted', { name }));
  const unknown = t('audit:name.unknown');
  const id = objectIdOf(details);
  // What the call itself held comes first, as the name of that time.
  const held = asText(details.name ?? details.email ?? details.path);
  return {
    object: quoted(held ?? names.object) ?? (id === undefined ? unknown : t('audit:name.numbered', { id })),
    variant: asText(details.variant_id ?? details.variant) ?? names.mutation ?? unknown,
    title: quoted(asText(details.title) ?? names.package) ?? unknown,
    days: typeof details.days === 'number' ? details.days : unknown,
    amount: typeof details.amount === 'number' ? formatRoubles(details.amount, language) : unknown,
  };
}

export function sentenceOf(event: BareEvent, names: EventNames, language: Language): string {
  const t = translator(language);
  const { operation, action, project_id } = event;
  const own = [...casesOf(event), '']
    .map((ending): MessageKey => `audit:did.${operation}${ending}`)
    .find((key) => hasText(language, key));
  const key: MessageKey = own ?? (project_id === null ? 'audit:called' : `audit:action.${action}`);
  const did = t(key, { ...placesOf(event, names, t), ...thingsOf(event, names, language), operation });
  return t('audit:sentence', { who: whoOf(event, names, t), did });
}
