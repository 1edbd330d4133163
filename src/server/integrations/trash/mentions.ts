import { fold } from '../../platform/database/values.js';

/** Anything shorter would be found by chance. */
const MIN_LENGTH = 3;
/** The trail cuts a long text short, so its beginning stands for it. */
const MAX_WORDS = 8;

export const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** Finds a patient's names and diagnoses in other texts, as whole words, whatever their case and punctuation. */
export class Mentions {
  private readonly byFirstWord = new Map<string, string[][]>();
  private readonly texts = new Set<string>();

  add(text: string): void {
    const words = wordsOf(text);
    const [first] = words;
    const plain = words.join(' ');
    if (!first || plain.length < MIN_LENGTH || this.texts.has(plain)) return;
    this.texts.add(plain);
    this.byFirstWord.set(first, [...(this.byFirstWord.get(first) ?? []), words.slice(0, MAX_WORDS)]);
  }

  areIn(text: string): boolean {
    const words = wordsOf(text);
    return words.some((first, start) =>
      this.byFirstWord.get(first)?.some((phrase) => phrase.every((word, at) => words[start + at] === word)),
    );
  }

  /** A search is often only a part of what it looks for. */
  areFoundBy(search: string): boolean {
    const plain = wordsOf(search).join(' ');
    return (
      this.areIn(search) ||
      (plain.length >= MIN_LENGTH && [...this.texts].some((text) => text.includes(plain)))
    );
  }
}
