// cancerhotspots.org: the JSON of its service, or a table with a row for each change and its counts by tissue.
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { InputError } from '../../../core/errors.js';
import { readBytes } from '../../decoding/bytes.js';
import type { FileSource } from '../../decoding/lines.js';
import { firstLines } from '../../decoding/rows.js';
import { readTable } from '../../decoding/table.js';
import { residuesOf } from '../protein-edits.js';
import { foldChange } from './civic-names.js';
import type { GeneFacts } from './gene-facts.js';

/** A residue, or a stretch where in-frame insertions and deletions recur. */
export interface CancerHotspot {
  /** `V600`, or `745-759`. */
  name: string;
  isIndel: boolean;
  /** 1-based, both included. */
  residues: [number, number];
  tumours: number;
  /** The tumours of each change, by its name as `foldChange` spells it. */
  changes: Record<string, number>;
}

type Entry = { gene: string; ncbiId: string | null; hotspot: CancerHotspot };

const serviceSchema = z.array(
  z.object({
    hugoSymbol: z.string(),
    residue: z.string(),
    tumorCount: z.number(),
    variantAminoAcid: z.record(z.string(), z.number()),
  }),
);

const HEADINGS = {
  gene: ['gene'],
  ncbi: ['entrez_id'],
  change: ['hgvs_p'],
  type: ['type'],
  significance: ['q_value'],
  counts: ['tumour_types', 'tumor_types'],
} as const;

const wrongKind = (file: FileSource, cause?: unknown) =>
  new InputError('annotation:source.wrongKind', { file: file.name, kind: 'cancer_hotspots' }, { cause });

/** Hotspots of splice sites (`X307`) name no change, and are left to the rules for null variants. */
async function fromService(file: FileSource): Promise<Entry[]> {
  const json = await text(readBytes(file));
  let records: z.output<typeof serviceSchema>;
  try {
    records = serviceSchema.parse(JSON.parse(json));
  } catch (cause) {
    throw wrongKind(file, cause);
  }
  return records.flatMap(({ hugoSymbol: gene, residue: name, tumorCount: tumours, variantAminoAcid }) => {
    const [, letter, first, last = first] = /^([A-WY]?)(\d+)(?:-(\d+))?$/.exec(name) ?? [];
    if (!first) return [];
    const isIndel = !letter || Object.keys(variantAminoAcid).some((change) => /\d/.test(change));
    const counts = Object.entries(variantAminoAcid).map(
      ([change, count]) => [foldChange(isIndel ? change : name + change), count] as const,
    );
    const residues: [number, number] = [Number(first), Number(last)];
    return {
      gene,
      ncbiId: null,
      hotspot: { name, isIndel, residues, tumours, changes: Object.fromEntries(counts) },
    };
  });
}

/** Its counts are `tissue|tumours at the hotspot|tumours with this change`. The indels of one stretch share a q-value. */
async function fromTable(file: FileSource): Promise<Entry[]> {
  const { rows } = await readTable(file, { headings: HEADINGS, required: ['gene', 'change', 'counts'] });
  const entries = new Map<string, Entry & { byTissue: Map<string, number> }>();
  for (const { line, values } of rows) {
    if (!values.change) continue;
    const { gene = '', ncbi = null, counts = '' } = values;
    const change = foldChange(values.change.replace(/^p\./i, ''));
    const residues = residuesOf(change);
    const tissues = counts.split(',').map((each) => /^(.+)\|(\d+)\|(\d*)$/.exec(each.trim()));
    if (!gene || !residues || tissues.includes(null))
      throw new InputError('knowledge:badHotspot', { file: file.name, line });
    const isIndel = /DEL|INS|DUP/.test(change);
    const residue = `${change.charAt(0)}${residues[0]}`;
    const key = `${gene} ${isIndel ? (values.significance ?? change) : residue}`;
    const entry = entries.get(key) ?? {
      gene,
      ncbiId: ncbi,
      hotspot: { name: residue, isIndel, residues, tumours: 0, changes: {} },
      byTissue: new Map<string, number>(),
    };
    entries.set(key, entry);
    const { hotspot, byTissue } = entry;
    for (const [, tissue = '', all] of tissues.filter((each) => each !== null))
      byTissue.set(tissue, Number(all));
    hotspot.changes[change] = tissues.reduce((sum, each) => sum + Number(each?.[3]), 0);
    hotspot.tumours = [...byTissue.values()].reduce((sum, count) => sum + count, 0);
    hotspot.residues = [
      Math.min(hotspot.residues[0], residues[0]),
      Math.max(hotspot.residues[1], residues[1]),
    ];
    if (isIndel) hotspot.name = [...new Set(hotspot.residues)].join('-');
  }
  return [...entries.values()];
}

export async function readCancerHotspots(files: FileSource[]): Promise<GeneFacts<CancerHotspot[]>[]> {
  const genes = new Map<string, GeneFacts<CancerHotspot[]>>();
  for (const file of files) {
    const [first = ''] = await firstLines(file, 1);
    const entries = await (first.trimStart().startsWith('[') ? fromService : fromTable)(file);
    if (entries.length === 0) throw wrongKind(file);
    for (const { gene: symbol, ncbiId, hotspot } of entries) {
      if (!genes.has(symbol)) genes.set(symbol, { symbol, ncbiId, ensemblId: null, facts: [] });
      genes.get(symbol)!.facts.push(hotspot);
    }
  }
  return [...genes.values()];
}
