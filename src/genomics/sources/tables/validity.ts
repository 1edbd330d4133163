// Who ties which gene to which disease, and how firmly: ClinGen's gene-disease validity and GenCC.
import type { DiseaseClaim, InheritanceMode, LinkStrength } from '../../../core/contract/gene-diseases.js';
import { InputError } from '../../../core/errors.js';
import type { FileSource } from '../../decoding/lines.js';
import { modesIn } from './diseases.js';
import type { GeneFacts } from './gene-facts.js';
import { publishedDay, readQuotedTable } from './quoted-table.js';

export interface DiseaseLink extends DiseaseClaim {
  ids: string[];
  name: string | null;
}

const STRENGTHS: [RegExp, LinkStrength][] = [
  [/^definitive/i, 'definitive'],
  [/^strong/i, 'strong'],
  [/^moderate/i, 'moderate'],
  // GenCC's word for Orphanet's entries, which Orphanet does not grade.
  [/^supportive/i, 'listed'],
  [/^limited/i, 'limited'],
  [/^(no known|no reported|animal model)/i, 'no_known'],
  [/^disputed/i, 'disputed'],
  [/^refuted/i, 'refuted'],
];

const HEADINGS = {
  symbol: ['gene symbol'],
  hgnc: ['gene id', 'gene_curie'],
  name: ['disease label', 'disease_title'],
  disease: ['disease id', 'disease_curie'],
  original: ['disease_original_curie'],
  mode: ['moi', 'moi_title'],
  strength: ['classification', 'classification_title'],
  submitter: ['gcep', 'submitter_title'],
  date: ['classification date', 'submitted_as_date'],
  url: ['online report', 'submitted_as_public_report_url'],
};

function modesOf(text: string): InheritanceMode[] {
  return /^(SD|semidominant)/i.test(text) ? ['AD', 'AR'] : modesIn(text);
}

async function readLinks(files: FileSource[], title: string, source: string) {
  const genes = new Map<string, GeneFacts<DiseaseLink[]>>();
  for (const file of files) {
    const required = ['symbol', 'disease', 'mode', 'strength'] as const;
    for (const { line, values } of await readQuotedTable(file, { title, headings: HEADINGS, required })) {
      const { symbol, hgnc = null, disease, original, submitter = null } = values;
      // ClinGen rules its header off with plus signs.
      if (symbol?.startsWith('+')) continue;
      const strength = STRENGTHS.find(([words]) => words.test(values.strength ?? ''))?.[1];
      if (!symbol || !disease)
        throw new InputError('references:source.noGeneOrDisease', { file: file.name, line });
      if (!strength)
        throw new InputError('references:source.badStrength', {
          file: file.name,
          line,
          value: values.strength ?? '',
        });
      const gene = genes.get(hgnc ?? symbol) ?? {
        symbol,
        hgncId: hgnc,
        ncbiId: null,
        ensemblId: null,
        facts: [],
      };
      genes.set(hgnc ?? symbol, gene);
      const isClingen = submitter === 'ClinGen';
      gene.facts.push({
        ids: [...new Set([disease, original ?? disease])].map((id) => id.replace(/^Orphanet:/i, 'ORPHA:')),
        name: values.name ?? null,
        source: isClingen ? 'ClinGen' : source,
        submitter: isClingen ? null : submitter,
        strength,
        inheritance: modesOf(values.mode ?? ''),
        date: publishedDay(values.date),
        url: values.url && /^https?:\/\//.test(values.url) ? values.url : null,
      });
    }
  }
  return [...genes.values()];
}

export const readValidity = (files: FileSource[]): Promise<GeneFacts<DiseaseLink[]>[]> =>
  readLinks(files, 'ClinGen gene-disease validity', 'ClinGen');

export const readGencc = (files: FileSource[]): Promise<GeneFacts<DiseaseLink[]>[]> =>
  readLinks(files, 'GenCC', 'GenCC');
