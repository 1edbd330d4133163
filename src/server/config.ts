import { availableParallelism, totalmem } from 'node:os';
import { z } from 'zod';
import { email, password } from '../core/contract/accounts.js';
import { trimStrings, validate } from '../core/contract/validation.js';
import { InputError } from '../core/errors.js';
import type { ExternalPolicy } from './storages/source.js';

const count = z.coerce.number().int().min(1);

const list = (separator: string) =>
  z
    .string()
    .default('')
    .transform((text) =>
      text
        .split(separator)
        .map((item) => item.trim())
        .filter(Boolean),
    );

/** Every setting of the server, by its environment variable. docs/server.md explains each. */
const settingsSchema = z.object({
  VARYA_ADMIN_EMAIL: email.default('admin@example.org'),
  VARYA_ADMIN_PASSWORD: password.optional(),
  VARYA_DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/ }).optional(),
  VARYA_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
  VARYA_CORES: count.default(availableParallelism()),
  VARYA_MEMORY_MB: count.default(Math.floor(totalmem() / 1024 ** 2)),
  VARYA_RESERVED_MB: z.coerce.number().int().min(0).default(64),
  VARYA_SMTP_URL: z.url({ protocol: /^smtps?$/ }).optional(),
  VARYA_MAIL_FROM: z.string().default('Varya <varya@localhost>'),
  VARYA_ALLOWED_FOLDERS: list(':'),
  VARYA_ALLOWED_HOSTS: list(','),
  VARYA_YANDEX_API_URL: z.url().default('https://cloud-api.yandex.net/v1/disk/public/resources'),
  VARYA_QUERY_MEMORY_MB: count.min(128).default(2048),
  VARYA_PART_BYTES: count.default(16 * 1024 ** 2),
});

export type Config = z.output<typeof settingsSchema> & { home: string };

export function readConfig(home: string, env: Record<string, string | undefined>): Config {
  const given = Object.entries(trimStrings({ ...env })).filter(([, value]) => value);
  const result = validate(settingsSchema, Object.fromEntries(given));
  if (!result.problems) return { ...result.value, home };
  const [[name = '', [problem = ''] = []] = []] = Object.entries(result.problems);
  throw new InputError('server:config.invalid', { name, problem });
}

export function externalPolicy(config: Config): ExternalPolicy {
  const hosts = config.VARYA_ALLOWED_HOSTS.map((host) => host.toLowerCase());
  return { folders: config.VARYA_ALLOWED_FOLDERS, hosts, yandexApiUrl: config.VARYA_YANDEX_API_URL };
}
