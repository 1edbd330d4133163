import { InputError } from '../../core/errors.js';
import { encodeTextTag, FLAG, type BamRead } from '../formats/bam.js';
import { isReadable } from './miscopies.js';

/** The records of one sequenced fragment: its read or two, and any further alignments of them. */
export type Template = BamRead[];

/** Sorting by this tag brings the reads of each molecule together. Its value is `place umi strand serial`. */
export const KEY_TAG = 'fk';
/** The place of a fragment that has none, and so no family. */
export const UNPLACED = '*';

export interface FamilyKey {
  /** Where the molecule's ends lie. */
  place: string;
  umi: string;
  /** 0 or 1. Without a duplex UMI it is always 0, and the strands have different places. */
  strand: number;
}

export const isPrimary = ({ flags }: BamRead): boolean => !(flags & (FLAG.secondary | FLAG.supplementary));
export const isSecond = ({ flags }: BamRead): boolean => (flags & FLAG.second) !== 0;
export const isReverse = ({ flags }: BamRead): boolean => (flags & FLAG.reverse) !== 0;

/** Where the read's first sequenced base would lie. Unlike the aligned start, an error near it does not move it. */
function endOf(read: BamRead | undefined): string {
  if (!read || read.flags & FLAG.unmapped) return '';
  const position = isReverse(read) ? read.end + read.rightClip : read.start - read.leftClip;
  return `${read.contig}${isReverse(read) ? 'r' : 'f'}${position}`;
}

function keyOf(template: Template, tag: string, isDuplex: boolean): FamilyKey {
  const first = endOf(template.find((read) => isPrimary(read) && !isSecond(read)));
  const second = endOf(template.find((read) => isPrimary(read) && isSecond(read)));
  const halves = tag.toUpperCase().split(/[^A-Z]/);
  // The other strand is read from the other end, so its ends and its UMIs are this one's, swapped.
  const isSwapped = isDuplex && halves.length === 2 && first > second;
  const place = isSwapped ? `${second}/${first}` : `${first}/${second}`;
  return {
    place: first || second ? place : UNPLACED,
    umi: isSwapped ? halves[1]! + halves[0]! : halves.join(''),
    strand: Number(isSwapped),
  };
}

export function parseKey(key: string): FamilyKey {
  const [place = '', umi = '', strand] = key.split(' ');
  return { place, umi, strand: Number(strand) };
}

/** Gives each fragment's records, which must come together, their key as the first tag. */
export class KeyWriter {
  /** Fragments that were left out because too little of their UMI was read. */
  unreadable = 0;
  private serial = 0;
  private template: Template = [];
  private name = '';

  constructor(
    private readonly isDuplex: boolean,
    /** For messages. */
    private readonly file: string,
    private readonly write: (record: Buffer) => void,
  ) {}

  add(read: BamRead): void {
    const name = read.name();
    if (name !== this.name) this.finish();
    this.name = name;
    this.template.push(read);
  }

  finish(): void {
    const { template } = this;
    this.template = [];
    const primary = template.find(isPrimary);
    if (!primary) return;
    const tag = primary.textTag('RX');
    if (!tag) throw new InputError('umi:error.untagged', { file: this.file, read: this.name });
    const { place, umi, strand } = keyOf(template, tag, this.isDuplex);
    if (!isReadable(umi)) return void this.unreadable++;
    const key = encodeTextTag(KEY_TAG, `${place} ${umi} ${strand} ${(this.serial++).toString(36)}`);
    for (const read of template) this.write(read.withTags(key));
  }
}
