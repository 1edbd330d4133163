import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { geneLists, ListedGene } from '../../../core/contract/gene-lists.js';
import { LIMITS } from '../../../core/contract/limits.js';
import { InputError } from '../../../core/errors.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { parseGeneList, readGeneList, type GivenGenes } from '../../../genomics/formats/gene-list.js';
import { checkSymbols } from '../../../genomics/genes/check-symbols.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { attachmentFile } from '../../laboratory/attachments/content.js';
import { requireAttachment } from '../../laboratory/attachments/queries.js';
import { askedReference } from '../../laboratory/projects/reference.js';
import { fieldError } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import { withAnnotator } from './annotators.js';
import { someOf } from './symbols.js';

type GeneInput = ParsedInputOf<typeof geneLists.check>;

export const namesGenes = ({ genes, text, file }: GeneInput): boolean =>
  (genes ?? text ?? file) !== undefined;

export function symbolWarnings(entries: ListedGene[]): Message[] {
  const described = {
    unknown: ({ given }: ListedGene) => given,
    outdated: ({ given, symbol }: ListedGene) => `${given} → ${symbol}`,
    ambiguous: ({ given, candidates }: ListedGene) => `${given} → ${candidates.join(' / ')}`,
    unchecked: ({ given }: ListedGene) => given,
  };
  return Object.entries(described).flatMap(([status, describe]): Message[] => {
    const names = entries.filter((entry) => entry.status === status).map(describe);
    return names.length > 0
      ? [{ key: `review:geneList.symbols.${status}`, params: { genes: someOf(names) } }]
      : [];
  });
}

/** Many plain words are some gene's old alias. */
function isSurelyGene({ given, status }: ListedGene): boolean {
  const isSpeltAsSymbol = /\d/.test(given) || given === given.toUpperCase();
  return status === 'current' || (isSpeltAsSymbol && (status === 'outdated' || status === 'ambiguous'));
}

/** Reads what a request gives as genes, and checks the symbols. */
export async function readGiven(
  context: Scope & Pick<Context, 'config' | 'language' | 'storage'>,
  input: GeneInput,
): Promise<{ entries: ListedGene[]; warnings: Message[] }> {
  const pasted = translate(context.language, { key: 'review:geneList.pasted' });
  const attachment = input.file && (await requireAttachment(context, 'file', input.file, 'table'));
  const parts: GivenGenes[] = [
    parseGeneList(['gene', ...(input.genes ?? [])].join('\n'), pasted),
    parseGeneList(input.text ?? '', pasted, input.green_only),
    ...(attachment ? [await readGeneList(await attachmentFile(context, attachment), input.green_only)] : []),
  ];
  const given = parts.flatMap(({ genes }) => genes);
  if (given.length > LIMITS.listGenes)
    throw fieldError('genes', 'core:validation.maxItems', { limit: LIMITS.listGenes });

  const isDefault = input.project_id === undefined && input.reference === undefined;
  const reference = await askedReference(context, input).catch((error: unknown) => {
    // A home with no registered reference can still keep lists. They are checked when a filter uses them.
    if (isDefault && error instanceof InputError) return undefined;
    throw error;
  });
  const model = reference && (await withAnnotator(context, reference, async ({ genes }) => genes));
  const warnings = parts.flatMap((part) => part.warnings);
  const entries = checkSymbols(given, model);
  const listed = new Set(entries.map(({ symbol }) => symbol));
  const titleWords = parts.flatMap((part) => part.titleWords).map((word) => ({ given: word, hgncId: null }));
  // A gene too many is seen and taken out; one too few hides its variants.
  const inTitles = checkSymbols(titleWords, model).filter(
    (entry) => !listed.has(entry.symbol) && isSurelyGene(entry),
  );
  if (entries.length + inTitles.length === 0) throw fieldError('genes', 'review:geneList.empty');
  if (inTitles.length > 0)
    warnings.push({
      key: 'review:geneList.inTitle',
      params: { genes: someOf(inTitles.map(({ symbol }) => symbol)) },
    });
  return { entries: [...inTitles, ...entries], warnings };
}
