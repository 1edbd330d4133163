// What the server has acknowledged to the client, written down at once. It is all that a killed client remembers.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';

export const PHASES = ['billing', 'upload', 'analysis', 'export'] as const;
export type Phase = (typeof PHASES)[number];

/** Kinds of job that the server starts by itself. */
export const FOLLOW_UPS = ['pair', 'copy_number'] as const;

export const PRICE_ROUBLES = 125;
export const TOP_UP_ROUBLES = 1000;

/** What the client needs to know, as its one argument. */
export interface Assignment {
  url: string;
  folder: string;
  adminToken: string;
  userToken: string;
  userId: number;
  projectId: number;
  fastq: string[];
  /** The keys of the variants that those reads hold, sorted. */
  planted: string[];
  /** The cases come in sequencing runs, and some have a tumour. That costs several times as much. */
  isFull: boolean;
}

export interface Facts {
  payment: { key: string };
  file: { id: number; key: string; sha256: string };
  sample: { id: number };
  tumour: { id: number };
  pair: { tumourId: number; normalId: number };
  task: { id: number };
  ending: { status: string; detail?: string };
  decision: { sampleId: number; variantId: string; comment: string };
  export: { id: number; sha256: string };
  /** Something that a client must never see. */
  wrong: { what: string };
  finished: object;
}

export type Entry = { [Kind in keyof Facts]: { kind: Kind; step: string; facts: Facts[Kind] } }[keyof Facts];

const pathIn = (folder: string) => `${folder}/journal.jsonl`;

export function readJournal(folder: string): Entry[] {
  if (!existsSync(pathIn(folder))) return [];
  const lines = readFileSync(pathIn(folder), 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line) as Entry);
}

export function factsOf<Kind extends keyof Facts>(journal: Entry[], kind: Kind): Facts[Kind][] {
  return journal.flatMap((entry) => (entry.kind === kind ? [entry.facts as Facts[Kind]] : []));
}

export function note<Kind extends keyof Facts>(
  folder: string,
  kind: Kind,
  step: string,
  facts: Facts[Kind],
): void {
  appendFileSync(pathIn(folder), `${JSON.stringify({ kind, step, facts })}\n`);
}
