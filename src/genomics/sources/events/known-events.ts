// The publishers' files of large events are huge and mostly of no use here, so each is read once into these records.
import type { EventKind } from '../../../core/analysis/reference.js';
import { InputError } from '../../../core/errors.js';
import { eventTypeOf, type EventType } from '../../../core/findings/event-type.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { readLines, type FileSource } from '../../decoding/lines.js';
import type { Build } from '../../formats/build.js';
import { infoValue, numberOrNull } from '../../formats/vcf/record.js';
import { detached } from '../../genes/describe-feature.js';
import type { Interval } from '../../intervals.js';
import { hasInfo } from '../reader.js';
import { readLayout } from '../layout.js';
import { readPublishedTable } from '../tables/published-table.js';

export interface PopulationFacts {
  af: number;
  max: number;
  an: number | null;
  hom: number | null;
}

export interface ClinvarFacts {
  id: string | null;
  /** Spelt as in ClinVar's VCF. */
  significance: string;
  status: string | null;
  conditions: string[];
}

export interface KnownEvent<Facts = PopulationFacts | ClinvarFacts> extends Interval {
  type: EventType;
  facts: Facts;
}

type Take = (event: KnownEvent) => void;

const COMPARED: EventType[] = ['deletion', 'duplication', 'inversion', 'insertion'];
/** Those that gnomAD takes its maximum over: it leaves out the bottlenecked ones. */
const ANCESTRY_GROUPS = ['afr', 'amr', 'eas', 'nfe', 'sas'];

/** The exomes' frequency is of people (`SF`), and the genomes' of alleles. */
async function readGnomad(source: FileSource, kind: EventKind, take: Take): Promise<void> {
  const isOfPeople = kind === 'gnomad_cnv';
  const layout = await readLayout(source, kind);
  if (!hasInfo(layout, 'SVTYPE') || !hasInfo(layout, isOfPeople ? 'SF' : 'AF'))
    throw new InputError('annotation:source.wrongKind', { file: source.name, kind });
  for await (const { lines } of readLines(source)) {
    for (const line of lines) {
      const [chrom = '', pos, , , alt = '', , filter, info = ''] = line.split('\t', 8);
      const type = eventTypeOf(alt);
      // The exomes fail a site only for being common, which is what a reviewer must know.
      const isTrusted = filter === 'PASS' || isOfPeople;
      if (line.startsWith('#') || !isTrusted || !COMPARED.includes(type)) continue;
      const number = (key: string) => numberOrNull(infoValue({ info }, key));
      const af = number(isOfPeople ? 'SF' : 'AF');
      const start = Number(pos);
      const end = type === 'insertion' ? start + 1 : number('END');
      if (!af || end === null || !(end > start)) continue;
      const groups = isOfPeople ? ANCESTRY_GROUPS.map((group) => `${group}_SF`) : ['GRPMAX_AF', 'POPMAX_AF'];
      const max = Math.max(af, ...groups.map((key) => number(key) ?? 0));
      const facts = { af, max, an: number(isOfPeople ? 'SN' : 'AN'), hom: number('N_HOMALT') };
      take({ chrom: detached(canonicalContig(chrom)), start, end, type, facts });
    }
  }
}

const CLINVAR_TYPES: Record<string, EventType | undefined> = {
  deletion: 'deletion',
  'copy number loss': 'deletion',
  duplication: 'duplication',
  'tandem duplication': 'duplication',
  'copy number gain': 'duplication',
  inversion: 'inversion',
};
const CLINVAR_HEADINGS = {
  type: ['Type'],
  significance: ['ClinicalSignificance'],
  assembly: ['Assembly'],
  chrom: ['Chromosome'],
  start: ['Start'],
  stop: ['Stop'],
  status: ['ReviewStatus'],
  conditions: ['PhenotypeList'],
  id: ['VariationID'],
};
const LEAST_CLINVAR_BASES = 50;

const asInVcf = (text: string) => text.replaceAll('; ', '|').replaceAll(' ', '_');

/** ClinVar's VCF leaves out what has uncertain ends or is long, so they come from `variant_summary.txt`. */
function readClinvar(source: FileSource, build: Build, take: Take): Promise<void> {
  const required = ['type', 'significance', 'assembly', 'chrom', 'start', 'stop'] as const;
  const layout = { title: 'ClinVar variant_summary', headings: CLINVAR_HEADINGS, required };
  return readPublishedTable(source, layout, (cell) => {
    const type = CLINVAR_TYPES[cell('type')?.toLowerCase() ?? ''];
    if (!type || cell('assembly') !== build) return;
    const start = Number(cell('start')) - 1;
    const end = Number(cell('stop'));
    const significance = cell('significance');
    if (!significance || !(start >= 0 && end - start >= LEAST_CLINVAR_BASES)) return;
    const status = cell('status');
    const conditions = cell('conditions')?.split(/[|;]/) ?? [];
    const facts = {
      id: cell('id'),
      significance: asInVcf(significance),
      status: status && asInVcf(status),
      conditions: conditions.filter(
        (name) => !/^(not (provided|specified)|see cases|\d+ conditions)$/i.test(name),
      ),
    };
    take({ chrom: canonicalContig(cell('chrom') ?? ''), start, end, type, facts });
  });
}

/** A genome of no known build is given GRCh38's places. */
export function readKnownEvents(
  source: FileSource,
  kind: EventKind,
  build: Build | null,
  take: Take,
): Promise<void> {
  return kind === 'clinvar_sv'
    ? readClinvar(source, build ?? 'GRCh38', take)
    : readGnomad(source, kind, take);
}

/** As a line of a BED. */
export const printKnownEvent = ({ chrom, start, end, type, facts }: KnownEvent): string =>
  [chrom, start, end, type, JSON.stringify(facts)].join('\t');

export function parseKnownEvent<Facts>(line: string): KnownEvent<Facts> {
  const [chrom = '', start, end, type, facts = ''] = line.split('\t');
  return {
    chrom,
    start: Number(start),
    end: Number(end),
    type: type as EventType,
    facts: JSON.parse(facts) as Facts,
  };
}
