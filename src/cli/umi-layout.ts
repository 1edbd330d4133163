import { InvalidArgumentError } from 'commander';
import { UMI_LOCATIONS, umiSchema, type Umi } from '../core/analysis/preprocessing.js';
import type { Translate } from '../core/i18n/translate.js';

/** Parses `R1:8`, or `I1:10:8` with bases to pass over. */
export const umiLayout =
  (t: Translate) =>
  (text: string): Umi => {
    const [, place = '', length, skip = '0'] = /^(\w+):(\d+)(?::(\d+))?$/.exec(text.trim()) ?? [];
    const location = UMI_LOCATIONS.find((each) => each.toLowerCase() === place.toLowerCase());
    const { data } = umiSchema.safeParse({ location, length: Number(length), skip: Number(skip) });
    if (!data) throw new InvalidArgumentError(t('cli:destination.badUmi'));
    return data;
  };
