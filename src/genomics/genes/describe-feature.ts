import { attribute, attributeValues, type Feature } from '../formats/gff/features.js';
import type { Difference, TranscriptRank } from './transcript.js';

/** What a gene's or a transcript's line says, whichever publisher's dialect it is in. */
export interface Description {
  parent: string | undefined;
  name: string | undefined;
  symbol: string | undefined;
  transcriptId: string | undefined;
  twinId: string | undefined;
  hgncId: string | undefined;
  ncbiId: string | undefined;
  ensemblId: string | undefined;
  synonyms: string[];
  biotype: string;
  rank: TranscriptRank;
  difference: Difference | null;
  hasSelenocysteine: boolean;
}

/** V8 keeps a whole chunk of the file alive for as long as any slice of it is kept. */
export const detached = (text: string): string => Buffer.from(text).toString();

function rankOf(tags: string, transcriptId = ''): TranscriptRank {
  if (/MANE.Select/i.test(tags)) return 'mane_select';
  if (/MANE.Plus.Clinical/i.test(tags)) return 'mane_plus_clinical';
  if (/RefSeq.Select|Ensembl.canonical/i.test(tags)) return 'canonical';
  return /^N[MR]_/.test(transcriptId) || /basic|CCDS/.test(tags) ? 'curated' : 'other';
}

/** RefSeq notes "The RefSeq transcript has 1 substitution, 1 frameshift compared to this genomic sequence". */
export function statedDifference({ attributes }: Feature): 'substitution' | 'indel' | null {
  if (!attributes.includes('RefSeq')) return null;
  const note = /RefSeq (?:transcript|protein) (?:has|aligns)[^;"]*?(?:this genomic sequence|$)/.exec(
    attributes,
  )?.[0];
  if (!note) return null;
  return /indel|frameshift|coverage/.test(note) ? 'indel' : 'substitution';
}

export function versioned(id: string | undefined, version: string | undefined): string | undefined {
  return id && version && !id.includes('.') ? `${id}.${version}` : id;
}

export function describeFeature(line: Feature): Description {
  const feature = { ...line, attributes: detached(line.attributes) };
  const value = (key: string) => attribute(feature, key);
  const links = attributeValues(feature, feature.isGtf ? 'db_xref' : 'Dbxref').join(' ');
  const tags = attributeValues(feature, 'tag').join(' ');
  const transcriptId = versioned(
    value('transcript_id'),
    value(feature.isGtf ? 'transcript_version' : 'version'),
  );
  const twin = transcriptId?.startsWith('ENS') ? /\b[NX][MR]_[\d.]+/ : /\bENST[\d.]+/;
  return {
    parent: value(feature.isGtf ? 'gene_id' : 'Parent'),
    name: value('Name'),
    symbol: value('gene_name') ?? value('gene'),
    transcriptId,
    twinId: twin.exec(links)?.[0],
    hgncId: /HGNC:\d+/.exec(feature.attributes)?.[0],
    ncbiId: /GeneID:(\d+)/.exec(links)?.[1],
    ensemblId: /ENSG\d+/.exec(feature.attributes)?.[0],
    synonyms: attributeValues(feature, 'gene_synonym'),
    biotype: value('transcript_biotype') ?? value('transcript_type') ?? value('biotype') ?? feature.type,
    rank: rankOf(tags, transcriptId),
    difference: statedDifference(feature),
    hasSelenocysteine: tags.includes('seleno'),
  };
}
