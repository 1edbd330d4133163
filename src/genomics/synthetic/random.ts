/** A seeded source of random numbers (mulberry32), so that generated data is the same on every run. */
export class Random {
  private state: number;

  constructor(seed: number) {
    // Neighbouring seeds must not give shifted copies of one stream.
    this.state = Math.imul(seed ^ (seed >>> 15), 0x9e3779b1);
  }

  /** From 0 up to, but never, 1. */
  fraction(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  /** Both ends are included. */
  integer(lowest: number, highest: number): number {
    return lowest + Math.floor(this.fraction() * (highest - lowest + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.integer(0, items.length - 1)]!;
  }

  /** Close to normal, as a sum of four uniform draws, and never beyond 3.5 deviations. */
  normal(mean: number, deviation: number): number {
    const sum = this.fraction() + this.fraction() + this.fraction() + this.fraction();
    return mean + (sum - 2) * Math.sqrt(3) * deviation;
  }

  /** The human genome is 41% G and C. */
  bases(length: number, gcFraction = 0.41): string {
    const bytes = Buffer.alloc(length).map(() =>
      this.pick(this.chance(gcFraction) ? 'GC' : 'AT').charCodeAt(0),
    );
    return Buffer.from(bytes).toString('latin1');
  }

  otherBase(base: string): string {
    return this.pick('ACGT'.replace(base, ''));
  }
}
