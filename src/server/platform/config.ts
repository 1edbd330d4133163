import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { parseEnv } from 'node:util';
import { z } from 'zod';
import { email, password } from '../../core/contract/accounts.js';
import { partitionName } from '../../core/contract/panels.js';
import { PLACEHOLDER_EMAIL } from '../../core/contract/start.js';
import { trimStrings, validate } from '../../core/contract/validation.js';
import { errorCode, InputError } from '../../core/errors.js';
import { PORTION_READS } from '../../pipeline/job.js';

export type Environment = Record<string, string | undefined>;

const count = z.coerce.number().int().min(1);
const httpUrl = z.url({ protocol: /^https?$/ });
const absolutePath = z.string().refine(isAbsolute, 'server:config.notAbsolute');
const address = z.union([z.ipv4(), z.ipv6(), z.hostname()]);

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

/** Every setting of the server, by its environment variable. docs/administer/settings.md explains each. */
const settingsSchema = z.object({
  VARYA_ADMIN_EMAIL: email.default(PLACEHOLDER_EMAIL),
  VARYA_ADMIN_PASSWORD: password.optional(),
  VARYA_SMTP_URL: z.url({ protocol: /^smtps?$/ }).optional(),
  VARYA_MAIL_FROM: z.string().default('Varya <varya@localhost>'),

  VARYA_OIDC_ISSUER: httpUrl
    .refine(
      (url) => url.startsWith('https:') || isLoopback(URL.parse(url)?.hostname ?? ''),
      'sso:insecureIssuer',
    )
    .optional(),
  VARYA_OIDC_CLIENT_ID: z.string().optional(),
  VARYA_OIDC_CLIENT_SECRET: z.string().optional(),
  VARYA_OIDC_NAME: z.string().optional(),
  VARYA_OIDC_REQUIRED: z.stringbool().default(false),

  VARYA_HOST: address.default('127.0.0.1'),
  VARYA_PUBLIC_URL: httpUrl.optional(),
  VARYA_TLS_CERT: absolutePath.optional(),
  VARYA_TLS_KEY: absolutePath.optional(),
  VARYA_TRUSTED_PROXIES: list(',').pipe(z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]))),
  VARYA_REQUESTS_PER_MINUTE: count.default(6000),
  VARYA_LOG_LEVEL: z.enum(['error', 'warn', 'info']).default('warn'),
  VARYA_METRICS_PORT: count.max(65_535).optional(),
  VARYA_METRICS_HOST: address.default('127.0.0.1'),

  VARYA_DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/ }).optional(),
  VARYA_QUERY_MEMORY_MB: count.min(128).default(2048),

  VARYA_STORAGE_URL: z
    .string()
    .regex(/^(file:\/\/\/[^?#]+|s3:\/\/[\w.-]{3,63}(\/\w[\w.-]*)*\/?)$/, 'server:config.notStorage')
    .optional(),
  VARYA_S3_ENDPOINT: httpUrl.optional(),
  VARYA_S3_PUBLIC_ENDPOINT: httpUrl.optional(),
  VARYA_S3_REGION: z
    .string()
    .regex(/^[\w-]+$/)
    .default('us-east-1'),
  VARYA_S3_ACCESS_KEY_ID: z.string().optional(),
  VARYA_S3_SECRET_ACCESS_KEY: z.string().optional(),
  VARYA_CACHE_MB: count.default(10_240),
  VARYA_RESERVED_MB: z.coerce.number().int().min(0).default(64),
  VARYA_PART_BYTES: count.max(5 * 1024 ** 3).default(16 * 1024 ** 2),

  VARYA_ALLOWED_FOLDERS: list(':'),
  VARYA_ALLOWED_HOSTS: list(','),
  VARYA_WEBHOOK_HOSTS: list(','),
  VARYA_SECRET_KEY: z.string().min(32).optional(),
  VARYA_MIRROR: httpUrl.optional(),
  VARYA_YANDEX_API_URL: z.url().default('https://cloud-api.yandex.net/v1/disk/public/resources'),

  VARYA_EXECUTOR: z.enum(['local', 'slurm']).default('local'),
  VARYA_CORES: count.default(availableParallelism()),
  VARYA_MEMORY_MB: count.default(Math.floor(totalmem() / 1024 ** 2)),
  VARYA_JOBS_FOLDER: absolutePath.optional(),
  VARYA_LEASE_SECONDS: count.min(3).default(30),
  VARYA_PORTION_READS: count.min(100).default(PORTION_READS),
  VARYA_SLURM_PARTITION: partitionName.optional(),
  VARYA_SLURM_THREADS: count.default(4),
  VARYA_SLURM_MEMORY_MB: count.default(12_000),
  VARYA_SLURM_TIME_MINUTES: count.optional(),
  VARYA_SLURM_OPTIONS: list(' ').pipe(z.array(z.string().startsWith('--'))),
  VARYA_SLURM_MAX_JOBS: count.default(100),
  VARYA_SLURM_MAX_PARTS: count.default(16),
  VARYA_SLURM_POLL_SECONDS: z.coerce.number().min(0.1).default(10),
});

type Settings = z.output<typeof settingsSchema>;
export type Config = Settings & { home: string };

export const SETTING_NAMES = Object.keys(settingsSchema.shape);

/** Settings that mean nothing, or not what was meant, without another. */
function missingCompanion(settings: Settings): { name: string; other: string } | undefined {
  const isBucket = settings.VARYA_STORAGE_URL?.startsWith('s3:');
  const needs: [keyof Settings, keyof Settings][] = [
    ['VARYA_TLS_CERT', 'VARYA_TLS_KEY'],
    ['VARYA_TLS_KEY', 'VARYA_TLS_CERT'],
    ['VARYA_S3_ENDPOINT', 'VARYA_STORAGE_URL'],
    ['VARYA_OIDC_ISSUER', 'VARYA_OIDC_CLIENT_ID'],
    ['VARYA_OIDC_CLIENT_ID', 'VARYA_OIDC_ISSUER'],
    ['VARYA_OIDC_REQUIRED', 'VARYA_OIDC_ISSUER'],
  ];
  if (isBucket)
    needs.push(
      ['VARYA_STORAGE_URL', 'VARYA_S3_ACCESS_KEY_ID'],
      ['VARYA_STORAGE_URL', 'VARYA_S3_SECRET_ACCESS_KEY'],
    );
  const [name, other] = needs.find(([given, needed]) => settings[given] && !settings[needed]) ?? [];
  return name && other && { name, other };
}

/** Kept in the home, so that `varya backup` and a server started on demand find the same data as `varya serve`. */
function readSettingsFile(home: string): Environment {
  const path = join(home, 'varya.env');
  let settings: Environment;
  try {
    settings = parseEnv(readFileSync(path, 'utf8')) as Environment;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return {};
    throw error;
  }
  const unknown = Object.keys(settings).find((name) => !SETTING_NAMES.includes(name));
  if (unknown) throw new InputError('server:config.unknown', { name: unknown, path });
  return settings;
}

/** The home's `varya.env`, and over it the environment. */
export function readConfig(home: string, env: Environment = process.env): Config {
  const given = [readSettingsFile(home), env].flatMap((source) =>
    Object.entries(trimStrings({ ...source })).filter(([, value]) => value),
  );
  const result = validate(settingsSchema, Object.fromEntries(given));
  if (result.problems) {
    const [[name = '', [problem = ''] = []] = []] = Object.entries(result.problems);
    throw new InputError('server:config.invalid', { name, problem });
  }
  const missing = missingCompanion(result.value);
  if (missing) throw new InputError('server:config.needs', missing);
  return { ...result.value, home };
}

export function externalPolicy(config: Config): ExternalPolicy {
  const hosts = config.VARYA_ALLOWED_HOSTS.map((host) => host.toLowerCase());
  const {
    VARYA_ALLOWED_FOLDERS: folders,
    VARYA_YANDEX_API_URL: yandexApiUrl,
    VARYA_SECRET_KEY: secretKey,
  } = config;
  return { folders, hosts, yandexApiUrl, secretKey };
}

export const LOOPBACK = '127.0.0.1';

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1)$/.test(host);

/** What the administrator's configuration lets external storages reach. */
export interface ExternalPolicy {
  folders: string[];
  /** `host`, `host:port` or `*.domain`. */
  hosts: string[];
  yandexApiUrl: string;
  /** Opens the secrets in addresses. A running server always has one. */
  secretKey?: string;
}
