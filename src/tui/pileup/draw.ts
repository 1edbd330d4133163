import { READ_ALLELES, type Pileup, type PileupRead } from '../../core/contract/pileup.js';
import type { Translate } from '../../core/i18n/translate.js';
import { fit, type Line, type Style } from '../text.js';

/** The bases in view. `first` is 1-based, and `pos` is the variant's. */
export interface Viewport {
  first: number;
  length: number;
  pos: number;
}

export const GUTTER = 8;
const RULER_STEP = 20;
const GOOD_MAPPING = 20;
const LEVELS = ' ▁▂▃▄▅▆▇█';
const BASE_COLOURS: Record<string, string | undefined> = {
  A: 'green',
  C: 'blueBright',
  G: 'yellow',
  T: 'red',
};

type Cell = Style & { text: string };
const BLANK: Cell = { text: ' ' };

/** Neighbours of one style are joined, since Ink lays out each span by itself. */
function track(label: string, { first, length }: Viewport, cellAt: (position: number) => Cell): Line {
  const spans: Cell[] = [];
  for (let position = first; position < first + length; position++) {
    const cell = cellAt(position);
    const last = spans.at(-1);
    if (last && (['color', 'bold', 'dimColor', 'inverse'] as const).every((key) => last[key] === cell[key]))
      last.text += cell.text;
    else spans.push({ ...cell });
  }
  return [fit(label, GUTTER), ...spans];
}

function ruler(view: Viewport): Line {
  return track('', view, (position) => {
    if (position === view.pos) return { text: '▼', bold: true };
    const mark = position - (position % RULER_STEP);
    const label = `|${mark}`;
    // A number that is cut would read as another number.
    const end = mark + label.length;
    const isWhole =
      mark >= view.first && end <= view.first + view.length && (view.pos < mark || view.pos >= end);
    return { text: (isWhole && mark > 0 && label[position - mark]) || ' ', dimColor: true };
  });
}

function depthTracks({ start, depth }: Pileup, view: Viewport): Line[] {
  const at = (position: number) => depth[position - start] ?? 0;
  const most = Math.max(...Array.from({ length: view.length }, (_, offset) => at(view.first + offset)));
  const steps = LEVELS.length - 1;
  return [1, 0].map((row) =>
    track(row === 1 ? `${most}×` : '', view, (position) => {
      const level = Math.ceil((2 * steps * at(position)) / (most || 1)) - row * steps;
      return {
        text: LEVELS[Math.min(Math.max(level, 0), steps)]!,
        color: position === view.pos ? 'cyan' : 'gray',
      };
    }),
  );
}

function aminoAcids({ protein }: Pileup, view: Viewport): Line {
  const cells = new Map(
    protein?.residues.flatMap(({ pos, name, number }) =>
      [...name].map((text, offset): [number, Cell] => [
        pos - 1 + offset,
        { text, color: number % 2 ? 'cyan' : undefined },
      ]),
    ),
  );
  const leftmost = protein?.residues
    .filter(({ pos }) => pos > view.first && pos < view.first + view.length)
    .sort((a, b) => a.pos - b.pos)[0];
  return track(
    leftmost ? `${leftmost.number}${protein?.is_reverse ? '←' : '→'}` : '',
    view,
    (position) => cells.get(position) ?? BLANK,
  );
}

/** In the signs of `samtools tview`, which need no colour. */
function readCell(read: PileupRead, position: number, reference: string | undefined): Cell {
  const base = read.bases[position - read.start];
  if (base === undefined || base === ' ') return BLANK;
  const letter = base.toUpperCase();
  if (read.insertions.some(({ after }) => after === position))
    return { text: '+', color: 'magenta', bold: true };
  if (letter === '*') return { text: '*', color: 'magenta', bold: true };
  if (letter === reference) return { text: read.is_reverse ? ',' : '.', dimColor: true };
  const text = read.is_reverse ? base.toLowerCase() : letter;
  return base === letter ? { text, color: BASE_COLOURS[letter], bold: true } : { text, dimColor: true };
}

export function alleleCounts({ alleles }: Pileup, t: Translate): string {
  const total = READ_ALLELES.reduce((sum, name) => sum + alleles[name].forward + alleles[name].reverse, 0);
  const counts = (['alt', 'ref', 'other'] as const).map((name) => {
    const { forward, reverse } = alleles[name];
    const share = name === 'alt' && total > 0 ? ` ${Math.round((100 * (forward + reverse)) / total)}%` : '';
    return `${t(`tui:pileup.${name}`)} ${forward + reverse}${share} (→${forward} ←${reverse})`;
  });
  return counts.join('   ');
}

/** The tracks that stay in place, and a line for each read in view. */
export function drawPileup(pileup: Pileup, view: Viewport, t: Translate): { fixed: Line[]; reads: Line[] } {
  const referenceAt = (position: number) => pileup.reference[position - pileup.start];
  const reference = track('', view, (position) => {
    const text = referenceAt(position) ?? ' ';
    return { text, color: BASE_COLOURS[text], inverse: position === view.pos };
  });
  const reads = pileup.reads
    .filter(({ start, bases }) => start < view.first + view.length && start + bases.length > view.first)
    .map((read) => {
      const allele = fit(read.allele ? t(`tui:pileup.${read.allele}`) : '', GUTTER - 3);
      const label = `${allele}${read.is_reverse ? '←' : '→'}${read.mapping_quality < GOOD_MAPPING ? '?' : ''}`;
      return track(label, view, (position) => {
        const base = referenceAt(position);
        return base ? readCell(read, position, base) : BLANK;
      });
    });
  return {
    reads,
    fixed: [
      [{ text: alleleCounts(pileup, t), bold: true }],
      ...depthTracks(pileup, view),
      ruler(view),
      aminoAcids(pileup, view),
      reference,
    ],
  };
}
