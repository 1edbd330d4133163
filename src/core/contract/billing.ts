import { z } from 'zod';
import { PROFILES } from '../analysis/kinds.js';
import {
  byId,
  id,
  ids,
  listQuery,
  longText,
  moment,
  name,
  nothing,
  pageOf,
  roubles,
  shortText,
} from './common.js';
import { wasField } from './edits.js';
import { EVERYONE, STAFF, type EndpointGroup } from './endpoint.js';
import { LIMITS } from './limits.js';

const price = roubles.min(0);
const idempotency_key = z.string().min(8).max(100);

const tariffFields = z.object({
  name,
  /** The most that a sample's files may hold for this price, in GB of 1024³ bytes. */
  max_size: z.number().positive().max(100_000),
  price,
  /** For each GB over `max_size`, when no tariff has a higher bound. */
  excess_size_price: price.default(0),
});
export const tariffSchema = tariffFields.extend({ id });
export type Tariff = z.output<typeof tariffSchema>;

export const tariffs = {
  list: {
    method: 'GET',
    path: 'billing/plan-rates/',
    summary: 'The tariffs, by size. With none, analysis is free',
    access: EVERYONE,
    input: nothing,
    output: pageOf(tariffSchema),
  },
  create: {
    method: 'POST',
    path: 'billing/plan-rates/',
    summary: 'Create a tariff',
    access: STAFF,
    input: tariffFields,
    output: tariffSchema,
  },
  update: {
    method: 'PUT',
    path: 'billing/plan-rates/{id}/',
    summary: 'Replace a tariff or, with `was`, edit the fields that are given',
    access: STAFF,
    repeatable: true,
    input: tariffFields.partial().extend({
      id,
      // The handler applies the default, and only to a replacement.
      excess_size_price: price.optional().meta({ default: 0 }),
      ...wasField,
    }),
    output: tariffSchema,
  },
  remove: {
    method: 'DELETE',
    path: 'billing/plan-rates/{id}/',
    summary: 'Delete a tariff',
    access: STAFF,
    input: byId,
    output: nothing,
  },
} as const satisfies EndpointGroup;

export const OPERATION_KINDS = ['top_up', 'charge', 'refund'] as const;
export type OperationKind = (typeof OPERATION_KINDS)[number];

export const operationSchema = z.object({
  id,
  created: moment,
  kind: z.enum(OPERATION_KINDS),
  /** In roubles; negative for a charge. */
  amount: z.number(),
  /** Processings taken from a package (−1) or given back to it. */
  units: z.int(),
  comment: z.string(),
  task_id: id.nullable(),
  /** What was analysed, if the caller may see it. */
  sample: z.object({ id, name: z.string(), project_id: id }).nullable(),
});
export type Operation = z.output<typeof operationSchema>;

export const productSchema = z.object({
  id,
  title: z.string(),
  description: z.string(),
  createdAt: moment,
  expireAt: moment.nullable(),
  revokedAt: moment.nullable(),
  /** 0 once it has expired or been revoked. */
  available: z.int(),
  total: z.int(),
  usage: z.int(),
});
export type Product = z.output<typeof productSchema>;

export const quoteSchema = z.object({
  /** In the order asked for. */
  items: z.array(
    z.object({
      sample_id: id.nullable(),
      size: z.int(),
      base_price: z.number(),
      /** The user's and the panel's together, in percent. */
      discount: z.number(),
      /** What will be charged: 0 if a package pays, or if the analysis is already under way or finished. */
      price: z.number(),
      uses_package: z.boolean(),
      /** Why the sample cannot be analysed. */
      detail: z.string().nullable(),
    }),
  ),
  total: z.number(),
  balance: z.number(),
  is_enough: z.boolean(),
});
export type Quote = z.output<typeof quoteSchema>;

const operationsPage = pageOf(operationSchema).extend({ balance: z.number() });
const operationsQuery = listQuery(['id', 'created', 'amount']);
const productsQuery = listQuery(['id', 'title', 'createdAt', 'expireAt']);

export const billing = {
  summary: {
    method: 'GET',
    path: 'billing/purchased-products/summary/',
    summary: "The caller's money and prepaid processings",
    access: EVERYONE,
    input: nothing,
    output: z.object({
      balance: z.object({ amount: z.number(), sample_processing_package: z.object({ available: z.int() }) }),
    }),
  },
  products: {
    method: 'GET',
    path: 'billing/purchased-products/',
    summary: "The caller's prepaid packages",
    access: EVERYONE,
    input: productsQuery,
    output: pageOf(productSchema),
  },
  operations: {
    method: 'GET',
    path: 'billing/operations/',
    summary: "The caller's balance operations",
    access: EVERYONE,
    input: operationsQuery,
    output: operationsPage,
  },
  quote: {
    method: 'POST',
    path: 'billing/quote/',
    summary:
      'What analysing these samples would cost now; or, before an upload, samples of these sizes in a project',
    access: EVERYONE,
    repeatable: true,
    isUnaudited: true,
    input: z.object({
      sample_ids: ids.optional(),
      force: z.boolean().default(false),
      profile: z.enum(PROFILES).optional(),
      project_id: id.optional(),
      sizes: z
        .array(
          z
            .int()
            .min(0)
            .max(100 * LIMITS.uploadBytes),
        )
        .max(LIMITS.batchItems)
        .default([]),
    }),
    output: quoteSchema,
  },
  userOperations: {
    method: 'GET',
    path: 'users/users/{id}/operations/',
    summary: "A user's balance operations",
    access: STAFF,
    input: operationsQuery.extend({ id }),
    output: operationsPage,
  },
  topUp: {
    method: 'POST',
    path: 'users/users/{id}/operations/',
    summary: "Add to a user's balance, or with a negative amount correct it",
    access: STAFF,
    repeatable: true,
    input: byId.extend({
      amount: roubles.refine((amount) => amount !== 0, 'core:validation.notZero'),
      comment: shortText.default(''),
      idempotency_key,
    }),
    output: operationSchema.extend({ balance: z.number() }),
  },
  userProducts: {
    method: 'GET',
    path: 'users/users/{id}/products/',
    summary: "A user's prepaid packages",
    access: STAFF,
    input: productsQuery.extend({ id }),
    output: pageOf(productSchema),
  },
  grantProduct: {
    method: 'POST',
    path: 'users/users/{id}/products/',
    summary: 'Give a user a prepaid package of sample processings',
    access: STAFF,
    repeatable: true,
    input: byId.extend({
      title: name,
      description: longText.default(''),
      total: z.int().min(1).max(1_000_000),
      /** The last day on which it can be used, in UTC. */
      expireAt: z.iso.date().nullable().default(null),
      idempotency_key,
    }),
    output: productSchema,
  },
  revokeProduct: {
    method: 'POST',
    path: 'users/users/{id}/products/{product_id}/revoke/',
    summary: "Take back what is left of a user's package. What it has paid for stays paid",
    access: STAFF,
    repeatable: true,
    input: byId.extend({ product_id: id }),
    output: productSchema,
  },
} as const satisfies EndpointGroup;
