// A pedigree drawn in characters, and its people in words.
import { type Family, type Relative } from '../contract/families.js';
import type { Translate } from '../i18n/translate.js';
import { barLanes, descentOf, layOutPedigree } from './pedigree-layout.js';

const COLUMNS_PER_PERSON = 12;
const MARGIN = 4;
const SYMBOLS = { male: '□■', female: '○●', unknown: '◇◆' };

const UP = 1;
const DOWN = 2;
const LEFT = 4;
const RIGHT = 8;
/** By the sum of the directions in which a line leaves the cell. */
const STROKES = ' │││─┘┐┤─└┌├─┴┬┼';

class Canvas {
  private readonly cells: (string | number | undefined)[][] = [];

  write(row: number, column: number, text: string): void {
    [...text].forEach((letter, at) => ((this.cells[row] ??= [])[column + at] = letter));
  }

  across(row: number, from: number, to: number): void {
    for (let column = from; column <= to; column++)
      this.stroke(row, column, (column > from ? LEFT : 0) | (column < to ? RIGHT : 0));
  }

  down(column: number, from: number, to: number): void {
    for (let row = from; row <= to; row++)
      this.stroke(row, column, (row > from ? UP : 0) | (row < to ? DOWN : 0));
  }

  lines(): string[] {
    return Array.from(this.cells, (row = []) =>
      Array.from(row, (cell = 0) => (typeof cell === 'string' ? cell : STROKES[cell])).join(''),
    );
  }

  private stroke(row: number, column: number, directions: number): void {
    const cells = (this.cells[row] ??= []);
    cells[column] = Number(cells[column] ?? 0) | directions;
  }
}

export function drawPedigree(family: Family, t: Translate): string[] {
  const { people, sibships } = layOutPedigree(family);
  const lanes = barLanes(sibships);
  const captions = family.patient.genotype ? 2 : 1;
  const height = captions + Math.max(0, ...lanes) + 2;
  const columnOf = (x: number) => MARGIN + Math.round(x * COLUMNS_PER_PERSON);
  const canvas = new Canvas();
  sibships.forEach((sibship, at) => {
    const { from, left, right } = descentOf(sibship);
    const top = height * Math.max(...sibship.parents.map(({ generation }) => generation));
    const bar = top + captions + 1 + lanes[at]!;
    for (const { x, generation } of sibship.parents) {
      canvas.down(columnOf(x), height * generation, top);
      canvas.across(top, columnOf(Math.min(x, from)), columnOf(Math.max(x, from)));
    }
    canvas.down(columnOf(from), top, bar);
    canvas.across(bar, columnOf(left), columnOf(right));
    for (const { x, generation } of sibship.children) canvas.down(columnOf(x), bar, height * generation);
  });
  for (const { member, id, x, generation, label } of people) {
    const row = height * generation;
    const column = columnOf(x);
    const isKnown = typeof member?.affected === 'boolean';
    canvas.write(
      row,
      column,
      SYMBOLS[member?.gender ?? 'unknown'][member?.affected ? 1 : 0]! + (isKnown ? '' : '?'),
    );
    if (id === family.patient.id) canvas.write(row, column - 1, '→');
    [label, member?.genotype ? t(`review:genotype.${member.genotype}`) : '']
      .slice(0, captions)
      .forEach((text, at) => {
        const shown = text.slice(0, 2 * MARGIN + 1);
        canvas.write(row + 1 + at, column - Math.floor((shown.length - 1) / 2), shown);
      });
  }
  return canvas.lines().map((line) => line.trimEnd());
}

export interface WordedMember {
  id: number;
  label: string;
  name: string;
  role: string;
  status: string;
  /** Empty where no variant was asked for. */
  genotype: string;
}

export const wordRole = ({ role, gender }: Pick<Relative, 'role' | 'gender'>, t: Translate): string =>
  t(`family:role.${role}.${gender}`);

/** In the drawing's order. */
export function wordMembers(family: Family, t: Translate): WordedMember[] {
  return layOutPedigree(family).people.flatMap(({ member, label }) => {
    if (!member) return [];
    const { id, name, affected, genotype, reads } = member;
    const relative = [...family.relatives, ...family.in_laws].find((each) => each.id === id);
    const typed = genotype
      ? [t(`review:genotype.${genotype}`), reads].filter(Boolean).join(' ')
      : t('family:unknownGenotype');
    return {
      id,
      label,
      name,
      role: relative ? wordRole(relative, t) : t('family:patient'),
      status: t(`family:status.${affected}`),
      genotype:
        relative?.is_analysed === false ? t('family:notAnalysed') : family.patient.genotype ? typed : '',
    };
  });
}

export const describeMember = ({ name, role, status, genotype }: WordedMember): string =>
  [name, role, status, genotype].filter(Boolean).join(' · ');
