import { z } from 'zod';
import {
  bulkSchema,
  byId,
  byIds,
  id,
  ids,
  listQuery,
  moment,
  nothing,
  pageOf,
  pageQuery,
  periodQuery,
  shortText,
} from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';
import { LIMITS } from './limits.js';

export const FILE_STATUSES = ['uploading', 'uploaded', 'error', 'deleted'] as const;
export type FileStatus = (typeof FILE_STATUSES)[number];

/** `reads` are FASTQ files. `import` is a VCF, BAM or CRAM, which the plain upload refuses. */
export const FILE_PURPOSES = ['reads', 'import'] as const;
export type FilePurpose = (typeof FILE_PURPOSES)[number];

export const fileSchema = z.object({
  id,
  original_file_name: z.string(),
  object_key: z.string(),
  client_size: z.int(),
  status: z.enum(FILE_STATUSES),
  /** Known for a link at once, and for an upload once it has been analysed. */
  sha256: z.string().nullable(),
  /** The file stays where it is, and the server holds only its place and checksum. */
  is_link: z.boolean(),
  upload_session: z.string().nullable(),
  samples: z.array(z.object({ id, name: z.string(), project_id: id })),
  created: moment,
});
export type StoredFile = z.output<typeof fileSchema>;

export const ATTACHMENT_KINDS = ['bed', 'template', 'table'] as const;
export type AttachmentKind = (typeof ATTACHMENT_KINDS)[number];

export const ATTACHMENT_LIMITS: Record<AttachmentKind, number> = {
  bed: LIMITS.bedBytes,
  template: LIMITS.reportTemplateBytes,
  table: LIMITS.importBytes,
};

/** A small file that is sent whole and then named by its id in another call. */
export const attachmentSchema = z.object({ id, name: z.string(), size: z.int(), sha256: z.string() });
export type Attachment = z.output<typeof attachmentSchema>;

const fileName = z.string().min(1).max(1024);
const size = z.int().min(1, 'core:validation.emptyFile').max(LIMITS.uploadBytes);
const upload = { upload_id: z.string().min(1).max(1024), object_key: fileName };
const partNumber = z.int().min(1).max(10_000);

const partSchema = z.object({ PartNumber: partNumber, ETag: z.string().max(200) });
export type UploadedPart = z.output<typeof partSchema>;

/** Checksums are in base64. A folder knows a part's SHA-256, and a bucket its MD5. */
const heldPartSchema = partSchema.extend({
  ChecksumSHA256: z.string().optional(),
  ChecksumMD5: z.string().optional(),
});
export type HeldPart = z.output<typeof heldPartSchema>;

const partChecksum = z.enum(['sha256', 'md5']);
export type PartChecksum = z.output<typeof partChecksum>;

/** A part's SHA-256 in base64. The server refuses a part that arrives with another. */
export const PART_CHECKSUM_HEADER = 'x-amz-checksum-sha256';

export const files = {
  list: {
    method: 'GET',
    path: 'files/files/',
    summary: "The caller's sequencing files",
    access: EVERYONE,
    input: listQuery(['id', 'original_file_name', 'client_size', 'created']).extend({
      ...periodQuery.shape,
      ids: ids.optional(),
      upload_session: shortText.optional(),
      status: z.array(z.enum(FILE_STATUSES)).optional(),
    }),
    output: pageOf(fileSchema),
  },
  sessions: {
    method: 'GET',
    path: 'files/upload-sessions/',
    summary: "The caller's files by the session that sent them, newest first",
    access: EVERYONE,
    input: pageQuery,
    output: pageOf(
      z.object({
        upload_session: z.string(),
        files: z.int(),
        unfinished: z.int(),
        size: z.int(),
        created: moment,
      }),
    ),
  },
  checkSpace: {
    method: 'POST',
    path: 'files/check-space/',
    summary: 'Refuse a batch, before it begins, if the server has no room for its uploads and its analyses',
    access: EVERYONE,
    repeatable: true,
    isUnaudited: true,
    input: z.object({
      upload_bytes: z.int().min(0).default(0),
      /** The size of each sample that is to be analysed. */
      sample_sizes: z.array(z.int().min(0)).max(100_000).default([]),
    }),
    output: z.object({ needed_bytes: z.number(), free_bytes: z.number() }),
  },
  remove: {
    method: 'DELETE',
    path: 'files/files/{id}/',
    summary: 'Delete a file, or give up its upload, unless a task needs it. Results that came from it stay',
    access: EVERYONE,
    input: byId,
    output: nothing,
  },
  removeMany: {
    method: 'POST',
    path: 'files/files/bulk-delete/',
    summary: 'Delete files',
    access: EVERYONE,
    input: byIds,
    output: bulkSchema,
  },
  link: {
    method: 'POST',
    path: 'files/link/',
    summary: "Register a file on the server's machine by its checksum, without copying it",
    access: 'homeOwner',
    repeatable: true,
    input: z.object({
      path: z.string().min(1).max(4096),
      /** Hashing a large file can outlast a request, so the client does it first. */
      sha256: z.string().regex(/^[\da-f]{64}$/),
    }),
    output: fileSchema,
  },
  attach: {
    method: 'POST',
    path: 'files/attachments/',
    summary: 'Send a BED file, a report template or a table',
    access: EVERYONE,
    sendsFile: true,
    repeatable: true,
    input: z.object({ name: fileName, kind: z.enum(ATTACHMENT_KINDS) }),
    output: attachmentSchema,
  },
} as const satisfies EndpointGroup;

export const uploads = {
  start: {
    method: 'POST',
    path: 'files/s3/start-multipart-upload/',
    summary: 'Begin an upload, or find the one with the same fingerprint',
    access: EVERYONE,
    // The SDK always sends a fingerprint, with which a second call finds the first one's upload.
    repeatable: true,
    input: z.object({
      /** The file's name. The reply's `Key` is where it is stored. */
      object_key: fileName,
      size,
      upload_session: shortText.optional(),
      fingerprint: shortText.optional(),
      purpose: z.enum(FILE_PURPOSES).default('reads'),
    }),
    output: z.object({
      file: fileSchema,
      UploadId: z.string(),
      Key: z.string(),
      /** The parts that the server already holds. */
      parts: z.array(heldPartSchema),
      chunk_size: z.int(),
      /** `md5` means that parts go straight to a bucket, which checks one whose URL was signed with its MD5. */
      part_checksum: partChecksum,
    }),
  },
  urls: {
    method: 'POST',
    path: 'files/s3/get-multipart-upload-urls/',
    summary: 'Signed, expiring URLs to PUT the parts to, in order',
    access: EVERYONE,
    repeatable: true,
    isUnaudited: true,
    input: z.object({
      ...upload,
      size,
      /** Sign only this part, to be sent with this `Content-MD5`. */
      part: z.object({ number: partNumber, md5: z.base64().length(24) }).optional(),
    }),
    output: z.object({ urls: z.array(z.string()), chunk_size: z.int() }),
  },
  putPart: {
    method: 'PUT',
    path: 'files/s3/parts/{upload_id}/{part}/',
    summary: 'Receive one part. The ETag header of the reply names it',
    access: 'signed',
    sendsFile: true,
    repeatable: true,
    input: z.object({ upload_id: upload.upload_id, part: partNumber }),
    output: partSchema,
  },
  complete: {
    method: 'POST',
    path: 'files/s3/complete-multipart-upload/',
    summary: 'Join the parts into the file',
    access: EVERYONE,
    repeatable: true,
    input: z.object({ ...upload, parts: z.array(partSchema).min(1).max(10_000) }),
    output: z.object({ file: fileSchema }),
  },
} as const satisfies EndpointGroup;
