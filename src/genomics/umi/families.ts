import { encodeCountTag, encodeTextTag, type BamRead } from '../formats/bam.js';
import { consensusOf, gapsOf, type Cycles } from './consensus.js';
import { FAMILY_TAGS } from './evidence.js';
import { isPrimary, isReverse, isSecond, KEY_TAG, parseKey, UNPLACED, type Template } from './family-key.js';
import { mergeMiscopies } from './miscopies.js';

/** More reads of one UMI are only counted: a base's quality has long reached its ceiling, and memory stays bounded. */
const MAX_HELD_COPIES = 24;

/** The fragments of one strand of a molecule. */
interface Copies {
  count: number;
  held: Template[];
}
type Strands = [Copies, Copies];

const noStrands = (): Strands => [
  { count: 0, held: [] },
  { count: 0, held: [] },
];

function joined(parts: Strands[]): Strands {
  if (parts.length === 1) return parts[0]!;
  const join = (strand: 0 | 1): Copies => ({
    count: parts.reduce((sum, part) => sum + part[strand].count, 0),
    held: parts.flatMap((part) => part[strand].held).slice(0, MAX_HELD_COPIES),
  });
  return [join(0), join(1)];
}

interface Member {
  template: Template;
  strand: number;
  /** Its reads from the molecule's two ends. The second strand's R1 starts where the first strand's R2 does. */
  ends: (BamRead | undefined)[];
}

function memberOf(template: Template, strand: number): Member {
  const ends: Member['ends'] = [undefined, undefined];
  for (const read of template) if (isPrimary(read)) ends[Number(isSecond(read)) ^ strand] = read;
  return { template, strand, ends };
}

/**
 * The member whose alignment the consensus keeps: the best aligned of those with the commonest gaps and lengths. A
 * longer read than the others is one whose adapter was missed.
 */
function modelOf(members: Member[]): Member {
  if (members.length === 1) return members[0]!;
  const gaps = members.map(({ ends }) => ends.map((read) => read && gapsOf(read)).join());
  const lengths = members.map(({ ends }) => ends.map((read) => read?.length).join());
  const timesSeen = (values: string[], at: number) => values.filter((each) => each === values[at]).length;
  const ranked = members.map((member, at) => ({
    member,
    sameGaps: timesSeen(gaps, at),
    gaps: gaps[at]!.length,
    sameLengths: timesSeen(lengths, at),
    aligned: member.ends.reduce((sum, read) => sum + (read?.alignedBases ?? 0), 0),
  }));
  ranked.sort(
    (a, b) =>
      b.sameGaps - a.sameGaps || a.gaps - b.gaps || b.sameLengths - a.sameLengths || b.aligned - a.aligned,
  );
  return ranked[0]!.member;
}

/** `read` may be a further alignment of the same bases, in either direction. */
function overwrite(read: BamRead, { bases, qualities }: Cycles, isComplemented: boolean): void {
  const last = bases.length - 1;
  const isBackwards = isReverse(read);
  for (let cycle = 0; cycle <= last; cycle++) {
    const base = isComplemented ? COMPLEMENTS[bases[cycle]!]! : bases[cycle]!;
    read.setBase(isBackwards ? last - cycle : cycle, base, qualities[cycle]!);
  }
}

/** By BAM's code of a base, whose four bits are A, C, G and T. */
const COMPLEMENTS = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];

/** One fragment that stands for all: the model's records, with the family's bases and qualities. */
function merged(strands: Strands): Template {
  const members = strands.flatMap(({ held }, strand) => held.map((template) => memberOf(template, strand)));
  // The better read strand goes first, and so gives the model in a tie. Neither direction is then favoured.
  const lead = strands[1].count - strands[0].count || (members[0]!.template[0]!.fragment >> 16) & 1;
  const model = modelOf(lead > 0 ? members.reverse() : members);
  model.ends.forEach((primary, end) => {
    if (!primary) return;
    const reads: BamRead[][] = [[], []];
    for (const { ends, strand } of members) {
      const read = ends[end];
      if (read && isReverse(read) === isReverse(primary)) reads[strand]!.push(read);
    }
    const cycles = consensusOf(reads, primary);
    for (const read of model.template)
      if (isSecond(read) === isSecond(primary) && read.length === primary.length)
        overwrite(read, cycles, isReverse(read) !== isReverse(primary));
  });
  return model.template;
}

/** Takes records in the order of their keys, and writes one fragment for each molecule. It holds one place at a time. */
export class FamilyMerger {
  fragments = 0;
  molecules = 0;
  private key = '';
  private place = '';
  private template: Template | null = null;
  private readonly byUmi = new Map<string, Strands>();

  constructor(private readonly write: (record: Buffer) => void) {}

  /** The read is copied if it is needed. */
  add(read: BamRead): void {
    const key = read.textTag(KEY_TAG)!;
    if (key !== this.key) this.startFragment(key);
    if (this.place === UNPLACED) this.write(withoutKey(read, familyTags(1, 0)));
    else this.template?.push(read.copy());
  }

  finish(): void {
    const { byUmi } = this;
    const reads = new Map([...byUmi].map(([umi, [one, other]]) => [umi, one.count + other.count]));
    for (const umis of byUmi.size > 0 ? mergeMiscopies(reads) : []) {
      const strands = joined(umis.map((umi) => byUmi.get(umi)!));
      const [one, other] = strands.map(({ count }) => count) as [number, number];
      const tags = familyTags(Math.max(one, other), Math.min(one, other));
      for (const read of merged(strands)) this.write(withoutKey(read, tags));
      this.fragments += one + other;
      this.molecules++;
    }
    byUmi.clear();
  }

  private startFragment(key: string): void {
    const { place, umi, strand } = parseKey(key);
    if (place !== this.place) this.finish();
    this.key = key;
    this.place = place;
    if (place === UNPLACED) return;
    if (!this.byUmi.has(umi)) this.byUmi.set(umi, noStrands());
    const copies = this.byUmi.get(umi)![strand]!;
    this.template = ++copies.count <= MAX_HELD_COPIES ? [] : null;
    if (this.template) copies.held.push(this.template);
  }
}

function familyTags(firstStrand: number, secondStrand: number): string {
  return (
    encodeCountTag(FAMILY_TAGS.reads, firstStrand + secondStrand) +
    encodeCountTag(FAMILY_TAGS.firstStrand, firstStrand) +
    encodeCountTag(FAMILY_TAGS.secondStrand, secondStrand)
  );
}

function withoutKey(read: BamRead, tags: string): Buffer {
  return read.withTags(tags, encodeTextTag(KEY_TAG, read.textTag(KEY_TAG)!).length);
}
