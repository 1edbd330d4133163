import { InvalidArgumentError } from 'commander';
import { UMI_LOCATIONS, umiSchema, type Preprocessing } from '../core/analysis/preprocessing.js';
import { parseReadStructure, umiTracks } from '../core/analysis/read-structure.js';
import type { Translate } from '../core/i18n/translate.js';

export type UmiLayout = Pick<Preprocessing, 'readStructure' | 'umi'>;

/** Parses a read structure such as `12M16S+T`, or the short forms `R1:8` and `I1:10:8`. */
export const umiLayout =
  (t: Translate) =>
  (text: string): UmiLayout => {
    const structure = parseReadStructure(text);
    if (structure && umiTracks(structure).length > 0) return { readStructure: text.trim().toUpperCase() };
    const [, place = '', length, skip = '0'] = /^(\w+):(\d+)(?::(\d+))?$/.exec(text.trim()) ?? [];
    const location = UMI_LOCATIONS.find((each) => each.toLowerCase() === place.toLowerCase());
    const { data } = umiSchema.safeParse({ location, length: Number(length), skip: Number(skip) });
    if (!data) throw new InvalidArgumentError(t('cli:destination.badUmi'));
    return { umi: data };
  };
