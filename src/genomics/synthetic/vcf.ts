// Synthetic alleles in the forms of the public sources' and the callers' VCFs. They must be in the genome's order.
import type { Allele } from '../../core/variants/variant.js';
import type { Genome } from '../genome.js';
import type { Person, PopulationSite } from './people.js';
import type { Random } from './random.js';

export interface AssertedAllele extends Allele {
  gene: string;
  /** CLNSIG. Null leaves it out of the file. */
  significance: string | null;
}

const ALLELE_NUMBER = 150_000;
const GENOTYPE = '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">';

/** A record's text starts at its INFO. */
export function formatVcf(definitions: string[], moreHeadings: string, records: [Allele, string][]): string {
  const lines = records.map(
    ([{ chrom, pos, ref, alt }, rest]) => `${chrom}\t${pos}\t.\t${ref}\t${alt}\t.\tPASS\t${rest}`,
  );
  const headings = `#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO${moreHeadings}`;
  return ['##fileformat=VCFv4.2', '##source=Synthetic data', ...definitions, headings, ...lines, ''].join(
    '\n',
  );
}

export function formatGnomad(sites: readonly PopulationSite[]): string {
  const definitions = Object.entries({ AC: 'A,Type=Integer', AN: '1,Type=Integer', AF: 'A,Type=Float' }).map(
    ([id, shape]) => `##INFO=<ID=${id},Number=${shape},Description="As in gnomAD">`,
  );
  const records = sites.map((site): [Allele, string] => [
    site,
    `AC=${Math.round(site.frequency * ALLELE_NUMBER)};AN=${ALLELE_NUMBER};AF=${site.frequency}`,
  ]);
  return formatVcf(definitions, '', records);
}

export function formatClinvar(genome: Genome, variants: readonly AssertedAllele[]): string {
  const definitions = { CLNSIG: 'Significance', CLNREVSTAT: 'Review status', CLNDN: 'Disease' };
  const records = variants
    .filter(({ significance }) => significance !== null)
    .map(({ chrom, pos, ref, alt, gene, significance }, index) => {
      const isConflict = significance?.startsWith('Conflicting');
      const review = `criteria_provided,_${isConflict ? 'conflicting_classifications' : 'single_submitter'}`;
      const info = `CLNDN=Synthetic_${gene}_syndrome;CLNREVSTAT=${review};CLNSIG=${significance}`;
      return [chrom, pos, index + 1, ref, alt, '.', '.', info].join('\t');
    });
  return [
    '##fileformat=VCFv4.1',
    '##fileDate=synthetic',
    '##source=Synthetic data in the form of ClinVar',
    ...genome.contigs.map(({ name, length }) => `##contig=<ID=${name},length=${length}>`),
    ...Object.entries(definitions).map(
      ([id, text]) => `##INFO=<ID=${id},Number=.,Type=String,Description="${text}">`,
    ),
    '#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO',
    `${records.join('\n')}\n`,
  ].join('\n');
}

/**
 * People called together, by their names. Each has a genotype and depths at every site that any of them carries, so a
 * parent's lack of an allele is known and not merely unsaid.
 */
export function formatCalls(
  random: Random,
  sites: readonly Allele[],
  people: Record<string, Person>,
): string {
  const placeOf = ({ chrom, pos }: Allele) => `${chrom}:${pos}`;
  const fractions = Object.values(people).map(
    ({ variants }) => new Map(variants.map((variant) => [placeOf(variant), variant.fraction])),
  );
  const call = (fraction: number) => {
    const depth = random.integer(30, 110);
    if (fraction === 0) return `0/0:${depth},0:${depth}:99`;
    if (fraction === 1) return `1/1:0,${depth}:${depth}:99`;
    const altDepth = Math.round(depth * random.normal(fraction, 0.04));
    return `0/1:${depth - altDepth},${altDepth}:${depth}:99`;
  };
  const lines: string[] = [];
  for (const site of sites) {
    const place = placeOf(site);
    const carried = fractions.map((person) => person.get(place) ?? 0);
    if (carried.every((fraction) => fraction === 0)) continue;
    const fixed = [site.chrom, site.pos, '.', site.ref, site.alt, random.integer(200, 3000), 'PASS', '.'];
    lines.push([...fixed, 'GT:AD:DP:GQ', ...carried.map(call)].join('\t'));
  }
  const definitions = [
    GENOTYPE,
    '##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads of each allele">',
    '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Reads">',
    '##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="Genotype quality">',
  ];
  const header = formatVcf(definitions, ['', 'FORMAT', ...Object.keys(people)].join('\t'), []);
  return `${header}${lines.join('\n')}\n`;
}
