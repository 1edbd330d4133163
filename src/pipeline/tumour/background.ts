// Sets a tumour's calls beside their background.
import type { Hotspot } from '../../core/analysis/hotspots.js';
import { isInherited } from '../../core/variants/origin.js';
import { variantKey, type AnnotatedCall } from '../../core/variants/variant.js';
import { explainsCall, type Background } from '../../genomics/background/level.js';
import { isKnownDriver } from '../../genomics/biomarkers/origin.js';

const BACKGROUND = 'background';

export const TUMOUR_FILTERS = {
  [BACKGROUND]: "The laboratory's other samples have it at about this fraction",
  uncertain_purity: 'Whether it reaches the threshold depends on a tumour content that was not stated',
};

export class BackgroundJudge {
  private readonly atHotspots: Set<string>;

  constructor(
    private readonly backgrounds: Map<string, Background | null>,
    hotspots: Hotspot[],
    private readonly isFiltering: boolean,
  ) {
    this.atHotspots = new Set(hotspots.flatMap(({ passed, filtered }) => [...passed, ...filtered]));
  }

  isDriver(call: AnnotatedCall): boolean {
    return this.atHotspots.has(variantKey(call)) || isKnownDriver(call);
  }

  /** Fills the call's columns, and filters it if the background explains it. */
  apply(call: AnnotatedCall): void {
    const background = this.backgrounds.get(variantKey(call));
    if (!background) return;
    call.background_ab = Number(background.level.toPrecision(3));
    call.background_samples = `${background.seenIn}/${background.people}`;
    const { allele_depth: reads, read_depth: depth, filter } = call;
    if (!this.isFiltering || reads === null || !depth || isInherited(call)) return;
    if (explainsCall(background, { reads, depth }, this.isDriver(call)))
      call.filter = filter && filter !== 'PASS' ? `${filter}&${BACKGROUND}` : BACKGROUND;
  }
}
