import { z } from 'zod';
import { id, moment, name, nothing, pageOf, shortText } from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { fileSchema } from './files.js';
import { LIMITS } from './limits.js';

const path = z.string().max(4096);
const base_path = path.default('');

const yandexSchema = z.object({
  type: z.literal('YANDEX_PUBLIC'),
  base_path,
  public_key: z.string().min(1).max(2000),
});

/** Where a storage is. Nothing outside its `base_path` can be reached through it. */
export const storageAddressSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('FOLDER'), base_path: path.min(1) }),
  z.object({
    type: z.literal('S3'),
    base_path,
    endpoint: z.url({ protocol: /^https?$/ }),
    region: z
      .string()
      .regex(/^[\w-]{1,40}$/)
      .default('us-east-1'),
    bucket: z.string().regex(/^[a-z\d][a-z\d.-]{1,62}$/),
    access_key_id: name,
    secret_access_key: name,
  }),
  yandexSchema,
]);
export type StorageAddress = z.output<typeof storageAddressSchema>;

export const storageSchema = z.object({
  id,
  name: z.string(),
  type: z.enum(['FOLDER', 'S3', 'YANDEX_PUBLIC']),
  /** For people to recognise it by. Keys are never shown again. */
  location: z.string(),
  is_own: z.boolean(),
  /** Who else may use it. Only its owner is told. */
  users: z.array(id),
  created: moment,
});
export type ExternalStorage = z.output<typeof storageSchema>;

export const storageEntrySchema = z.object({
  name: z.string(),
  path: z.string(),
  is_folder: z.boolean(),
  size: z.int().nullable(),
});
export type StorageEntry = z.output<typeof storageEntrySchema>;

/** A `size` that differs from the file's own is refused: the file has changed since it was listed. */
const wanted = z.object({
  path: path.min(1),
  size: z.int().min(0).optional(),
  upload_session: shortText.optional(),
});
const taken = z.object({ file: fileSchema, object_key: z.string() });
const byStorage = z.object({ storageId: id });
const users = z.array(id).max(10_000);

export const storages = {
  list: {
    method: 'GET',
    path: 'files/ext_storages/',
    summary: 'The external storages that the caller may use',
    access: EVERYONE,
    input: nothing,
    output: pageOf(storageSchema),
  },
  create: {
    method: 'POST',
    path: 'files/ext_storages/',
    summary: 'Add an external storage. Only an administrator may add a folder, or let others use a storage',
    access: EVERYONE,
    input: z.object({ name, storage: storageAddressSchema, users: users.default([]) }),
    output: storageSchema,
  },
  update: {
    method: 'PATCH',
    path: 'files/ext_storages/{storageId}/',
    summary: 'Rename a storage, or change who may use it',
    access: EVERYONE,
    repeatable: true,
    input: byStorage.extend({ name: name.optional(), users: users.optional(), ...wasField }),
    output: storageSchema,
  },
  remove: {
    method: 'DELETE',
    path: 'files/ext_storages/{storageId}/',
    summary: 'Forget a storage. Copies stay; links to it can no longer be used',
    access: EVERYONE,
    input: byStorage,
    output: nothing,
  },
  browse: {
    method: 'GET',
    path: 'files/ext_storages/{storageId}/browse/',
    summary: "A folder's entries",
    access: EVERYONE,
    input: byStorage.extend({ path: path.default('') }),
    output: pageOf(storageEntrySchema),
  },
  browseLink: {
    method: 'POST',
    path: 'files/ext_storages/browse/',
    summary: "A folder's entries behind a public link that is not saved",
    access: EVERYONE,
    repeatable: true,
    isUnaudited: true,
    input: z.object({ storage: yandexSchema, path: path.default('') }),
    output: pageOf(storageEntrySchema),
  },
  copyFile: {
    method: 'POST',
    path: 'files/ext_storages/{storageId}/copy-file/',
    summary: 'Begin to copy a file to the server',
    access: EVERYONE,
    repeatable: true,
    input: byStorage.extend(wanted.shape),
    output: taken,
  },
  saveAsLink: {
    method: 'POST',
    path: 'files/ext_storages/{storageId}/save-as-storage-link/',
    summary: 'Register a file where it is. Each analysis reads it from there',
    access: EVERYONE,
    repeatable: true,
    input: byStorage.extend(wanted.shape),
    output: taken,
  },
  copyFromLink: {
    method: 'POST',
    path: 'files/ext_storages/copy-file/',
    summary:
      'Begin to copy a file from a public link. `file` is its path, alone or with its size and session',
    access: EVERYONE,
    repeatable: true,
    input: z.object({ file: z.union([wanted.shape.path, wanted]), storage: yandexSchema }),
    output: taken,
  },
  progress: {
    method: 'POST',
    path: 'files/ext_storages/get-download-progress/',
    summary: 'How far copies are, in the order asked for',
    access: EVERYONE,
    repeatable: true,
    isUnaudited: true,
    input: z.object({ object_keys: z.array(shortText).min(1).max(LIMITS.batchItems) }),
    output: z.array(
      z.object({
        file: fileSchema,
        downloaded_chunks: z.int(),
        total_chunks: z.int(),
        detail: z.string().nullable(),
      }),
    ),
  },
} as const satisfies EndpointGroup;
