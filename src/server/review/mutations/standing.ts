// Which class stands in a project, when several of its databases speak of one variant.
import type { Assessment } from '../../../core/contract/mutations.js';
import {
  CLASS_SCALES,
  PATHOGEN_CLASSES,
  RELEVANCE_NUMERALS,
  type ClassScale,
} from '../../../core/variants/classes.js';

export type Classes = Pick<Assessment, ClassScale>;

/** What one database says. `isOwn`: it is the project's own. */
export type Opinion = Classes & { isOwn: boolean };

export const NO_CLASSES: Classes = { pathogen_class: 'NOCLASS', clinical_relevance: null };

export const givesClass = (classes: Classes, scale: ClassScale): boolean =>
  classes[scale] !== NO_CLASSES[scale];

/** The project's own database outweighs the attached ones, on a scale on which it gives a class. */
function counted(all: Opinion[], scale: ClassScale): Opinion[] {
  const giving = all.filter((each) => givesClass(each, scale));
  const own = giving.filter(({ isOwn }) => isOwn);
  return own.length > 0 ? own : giving;
}

/** The different classes that count, the most severe first. Giving none is not disagreeing. */
function candidates(all: Opinion[]) {
  const pathogen = counted(all, 'pathogen_class').map((each) => each.pathogen_class);
  const relevance = counted(all, 'clinical_relevance').map((each) => each.clinical_relevance);
  return {
    pathogen_class: PATHOGEN_CLASSES.filter((name) => pathogen.includes(name)).reverse(),
    clinical_relevance: [1, 2, 3, 4].filter((number) => relevance.includes(number)),
  };
}

/** The project's own class; failing that, the most severe of the attached databases'. */
export function standingClasses(all: Opinion[]): Classes {
  const { pathogen_class, clinical_relevance } = candidates(all);
  return {
    pathogen_class: pathogen_class[0] ?? 'NOCLASS',
    clinical_relevance: clinical_relevance[0] ?? null,
  };
}

/** The scales on which attached databases disagree, and nobody has decided in the project's own. */
export function disputedScales(all: Opinion[]): ClassScale[] {
  const given = candidates(all);
  return CLASS_SCALES.filter((scale) => given[scale].length > 1);
}

/** The value of `xMD_conflict`. */
export function conflictOf(all: Opinion[]): string | null {
  const given = candidates(all);
  const names = {
    pathogen_class: given.pathogen_class,
    clinical_relevance: given.clinical_relevance.map((number) => RELEVANCE_NUMERALS[number - 1]),
  };
  const disputed = disputedScales(all).flatMap((scale): unknown[] => names[scale]);
  return disputed.join('&') || null;
}
