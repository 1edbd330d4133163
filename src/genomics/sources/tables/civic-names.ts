// What CIViC's free-text names mean: single changes, classes of changes, and profiles that join several.

export type ExonChange = 'deletion' | 'insertion' | 'frameshift' | 'skipping';

/** Exon and residue numbers are 1-based, with both ends included. */
export type VariantClass =
  | {
      kind: 'mutation';
      exons?: [number, number];
      domain?: string;
      exceptResidue?: number;
      isActivating?: true;
    }
  | { kind: 'exon'; exons: [number, number]; change: ExonChange }
  | { kind: 'deleted_residues'; residues: [number, number] }
  | { kind: 'loss_of_function' | 'truncation' | 'frameshift' | 'tandem_duplication' }
  | { kind: 'amplification' | 'loss' | 'biallelic_loss' }
  /** Of changes to the sequence, but only a person can say which. */
  | { kind: 'unclear' };

const NO_SEQUENCE_CHANGE = /express|methylat|phosphorylat|fusion|rearrange|heterozygosity|wild.?type|::/i;
const SEQUENCE_CHANGE =
  /mut|alteration|function|exon|del|ins|dup|truncat|frame.?shift|splice site|inactiv|domain|non-/i;
const CHANGE = /^[A-Z*]\d+(?![\dA-Z]*[-;][A-Z])/i;

const WHOLE_NAMES: [RegExp, VariantClass][] = [
  [/^(mutations?|alteration|oncogenic mutations?)$/i, { kind: 'mutation' }],
  [/^(activating mutations?|gain.of.function)$/i, { kind: 'mutation', isActivating: true }],
  [/^(loss.of.function|(deleterious|inactivating) mutations?|inactivation)$/i, { kind: 'loss_of_function' }],
  [/^truncat(ion|ing mutations?)$/i, { kind: 'truncation' }],
  [/^frame.?shift( mutations?| truncation)?$/i, { kind: 'frameshift' }],
  [/^(ITD|internal (tandem )?duplication)$/i, { kind: 'tandem_duplication' }],
  [/^(TKD|(tyrosine )?kinase domain) mutations?$/i, { kind: 'mutation', domain: 'kinase' }],
  [/^vIII$/i, { kind: 'exon', exons: [2, 7], change: 'deletion' }],
  [/^amplification$/i, { kind: 'amplification' }],
  [/^(loss|(homozygous )?deletion)$/i, { kind: 'loss' }],
  [/^biallelic inactivation$/i, { kind: 'biallelic_loss' }],
];

const EXON_CLASS =
  /^ex(?:on)? ?(\d+)(?:-(\d+))? ?(mut|del|ins|frame.?shift|skipping)(?:ation|etion|ertion| mutation)?s?$/i;
const EXON_CHANGES: Record<string, ExonChange | undefined> = {
  del: 'deletion',
  ins: 'insertion',
  fra: 'frameshift',
  ski: 'skipping',
};

/** One spelling of a protein change: `V600E`, `R213*`, `E23FS`, `W557_K558DEL`. */
export function foldChange(name: string): string {
  return name
    .toUpperCase()
    .replace(/^([A-Z]\d+)[A-Z]?FS.*/, '$1FS')
    .replace(/(\d)(DEL|DUP)(?!INS)[A-Z]+$/, '$1$2');
}

/** `G12/G13` and `S310F/Y` stand for two each. */
export function changesIn(name: string): string[] {
  const [first = '', second] = name.split(' ');
  if (!CHANGE.test(first) || (second !== undefined && !second.startsWith('('))) return [];
  const residue = /^[A-Z]\d+/i.exec(first)?.[0] ?? '';
  return first.split('/').map((part) => foldChange(part.length === 1 ? residue + part : part));
}

/** Null for a single change, and for what reads of DNA do not show, such as expression. */
export function classNamed(name: string): VariantClass | null {
  if (changesIn(name).length > 0 || NO_SEQUENCE_CHANGE.test(name) || /^[cgn]\./.test(name)) return null;
  const whole = WHOLE_NAMES.find(([pattern]) => pattern.test(name));
  if (whole) return whole[1];

  const [, first, last = first, what = ''] = EXON_CLASS.exec(name) ?? [];
  if (first) {
    const exons: [number, number] = [Number(first), Number(last)];
    const change = EXON_CHANGES[what.slice(0, 3).toLowerCase()];
    return change ? { kind: 'exon', exons, change } : { kind: 'mutation', exons };
  }
  const [, from, to] = /^del (\d+)-(\d+)$/i.exec(name) ?? [];
  if (from) return { kind: 'deleted_residues', residues: [Number(from), Number(to)] };
  const except = /^non-[A-Z](\d+)( mutations?)?$/i.exec(name)?.[1];
  if (except) return { kind: 'mutation', exceptResidue: Number(except) };
  return SEQUENCE_CHANGE.test(name) ? { kind: 'unclear' } : null;
}

export const isFusion = (name: string): boolean => /::|fusion|rearrangement/i.test(name);

/**
 * All of the groups must be present, and of each group any one. `BCR-ABL T315I`, `V600E+V600M` and
 * `V600E AMPLIFICATION` are each two things under one variant's name.
 */
export function partsOfName(gene: string, given: string): string[][] {
  const name = given.replace(/\s+/g, ' ').trim();
  if (/^ex19 del L858R$/i.test(name)) return [['Exon 19 Deletion', 'L858R']];
  const [, fusion, rest = name] =
    /^(\w{2,}(?:-|::)[A-Z]\w+|\w+ fusion) ([A-Z]\d{2,}[^;]*|amplification)$/i.exec(name) ?? [];
  const own = rest.startsWith(`${gene} `) && !isFusion(rest) ? rest.slice(gene.length + 1) : rest;
  const parts = own.split(/ ?[+–] ?(?=[A-Z])| AND |(?<=^[A-Z]\d+\S*) (?=[A-Z]\d+[A-Z]$|amplification$)/i);
  const fused = fusion ? [isFusion(fusion) ? fusion : `${fusion} Fusion`] : [];
  return [...fused, ...parts].map((part) => [part]);
}

/** As `partsOfName`, for a molecular profile, whose parts each begin with a gene. None if it nests deeper. */
export function partsOfProfile(profile: string): string[][] {
  const groups = profile.split(' AND ').map((group) => group.trim());
  const isBracketed = (group: string) => group.startsWith('(') && group.endsWith(')');
  const isPlain = (group: string) =>
    !/^\(|NOT \(|OR \(/.test(group) && !(groups.length > 1 && group.includes(' OR '));
  if (!groups.every((group) => isBracketed(group) || isPlain(group))) return [];
  return groups.map((group) =>
    (isBracketed(group) ? group.slice(1, -1) : group).split(' OR ').map((part) => part.trim()),
  );
}
