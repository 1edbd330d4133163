import { editDistance } from '../format/edit-distance.js';

/** The choice that a mistyped word most likely stands for, if any is close. */
export function nearest(word: string, choices: readonly string[]): string | undefined {
  const typed = word.toLowerCase().slice(0, 64);
  const [best] = choices
    .map((choice) => ({ choice, distance: editDistance(typed, choice.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  if (best && best.distance <= Math.max(2, typed.length / 3)) return best.choice;
  return typed.length < 2 ? undefined : choices.find((choice) => choice.toLowerCase().includes(typed));
}
